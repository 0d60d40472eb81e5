"""What boards are built from: a stock of pieces on its lattice, from a grid's catalogue or a tile set."""
