"""The Streamlit app: its pages, its server, rooms and served homework."""
