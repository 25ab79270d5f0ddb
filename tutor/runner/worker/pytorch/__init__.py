"""Records a trace from real PyTorch. Only a PyTorch worker imports this package."""
