"""A tile set as the placer's stock, for compact boards on any grid and under any rule."""
