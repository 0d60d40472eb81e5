"""Circuits, quantified formulas and their readers."""
