"""What the torch models share. Nothing here imports Flower."""
