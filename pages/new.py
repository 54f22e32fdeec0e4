import streamlit as st

st.title("New audit")
