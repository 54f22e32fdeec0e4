import streamlit as st

st.title("Behaviours")
