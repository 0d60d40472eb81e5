"""The steps that every placer ends with: choosing pieces, compacting and printing."""
