import streamlit as st

st.title("Traces")
