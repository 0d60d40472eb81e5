import Proof.NP
import Proof.Numbers
import Proof.PP
import Proof.PSPACE
import Proof.Solvable

/-! What holds of the boards of all the theorems. -/

namespace Minesweeper.TileSet

variable {T : TileSet}

theorem counter (counted : T.counted = true) :
    ∀ board ∈ [T.npBoard, T.inferenceBoard, T.solvableBoard, T.ppBoard, T.pspaceBoard], HasCounter board := by
  have each := hasCounter counted
  simp only [List.forall_mem_cons]
  exact ⟨each npDesign, each inferenceDesign, each solvableDesign, each ppDesign,
    each fun f => pspaceDesign f (f.inputs / 2), List.forall_mem_nil _⟩

theorem numbers (valid : T.Valid) {listed : List Nat} (keeps : T.KeepsTo listed) :
    ∀ board ∈ [T.npBoard, T.inferenceBoard, T.solvableBoard, T.ppBoard, T.pspaceBoard],
      ShowsOnly T.frame.rule board listed := by
  have each := showsOnly valid keeps
  simp only [List.forall_mem_cons]
  exact ⟨each npDesign, inference_showsOnly valid keeps, each solvableDesign, each ppDesign,
    each fun f => pspaceDesign f (f.inputs / 2), List.forall_mem_nil _⟩

end Minesweeper.TileSet
