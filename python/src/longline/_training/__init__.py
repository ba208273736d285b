"""PyTorch modules for training. The rest of the package imports them only when they are asked for."""
