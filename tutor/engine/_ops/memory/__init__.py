"""How tensors use memory: views of it, copies of it, and the storage itself."""
