import Proof.Boards

/-! The general part of the proof, for any tile set that passes a finite check. Read it in this order.

* `Kernel`, `Counting`, `Plane`, `Scene`, `Search`: arithmetic, lists, geometry, the rule at one cell, and backtracking.
* `Tile`: the checks of a tile. `Floor` and `Composition`: the composition lemma, in its two directions.
* `Matrix`: a design as rows and columns. `Blocks`: the checks of the blocks of tiles that stand there.
* `Board`: the position for a design, and its size. `Correct`: that position realises the design.
* `Game`: the lemma on silent moves. `Realise`: counting and play, in terms of a design alone.
* `Circuits`, `Coin`, `Quantifiers`, `Settle`: what the reductions share.
* `NP`, `PP`, `PSPACE`, `Solvable`, `Inference`, `Numbers`, `Boards`: the theorems. -/
