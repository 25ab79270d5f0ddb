"""Records a trace from real PyTorch. Importing its modules loads PyTorch."""
