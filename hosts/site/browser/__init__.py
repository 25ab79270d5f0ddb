"""The Python that runs in the visitor's browser, on Pyodide."""
