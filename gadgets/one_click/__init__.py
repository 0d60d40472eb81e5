"""What a gadget must do for a board to unfold from one click."""
