import Proof.Circuits
import Proof.Correct

/-! Consistency and counting: the circuit, with its output tied to true. -/

namespace Minesweeper

def npDesign (f : Circuit) : Design := ⟨f.size, f.rows ++ [.gate [] f.out]⟩

def TileSet.npBoard (T : TileSet) (f : Circuit) : Position := T.board (npDesign f)

theorem npDesign_proper (f : Circuit) : (npDesign f).Proper :=
  List.forall_mem_append.mpr ⟨f.rows_proper (Nat.le_refl _), by simp [Row.Proper, npDesign, f.size_eq]⟩

theorem npDesign_solutions (f : Circuit) : Enumerates (npDesign f) (f.giving true) f.signal where
  nodup := f.nodup_giving true
  solves input mem := by
    have ⟨length, value⟩ := f.mem_giving.mp mem
    exact List.forall_mem_append.mpr ⟨f.rows_hold length fun _ _ => rfl,
      by simp [Row.Holds, norBefore, f.signal_out length, value]⟩
  onto v solves := by
    have ⟨gates, tie⟩ := List.forall_mem_append.mp solves
    exact ⟨firstBits f.inputs v, by simpa [f.mem_giving, f.value_firstBits gates, Row.Holds, norBefore] using tie,
      fun _ => f.signal_firstBits gates⟩
  injective a ha b hb same := f.input_ext (f.mem_giving.mp ha).1 (f.mem_giving.mp hb).1 fun i h =>
    same i (by have := f.size_eq; simp only [npDesign]; omega)

namespace TileSet

variable {T : TileSet}

theorem npBoard_small : Small T.npBoard :=
  T.small 2 fun f => by have := f.length_rows; have := f.size_eq; simp [npDesign]; omega

theorem np (valid : T.Valid) : NP T.frame.rule T.npBoard := by
  refine ⟨npBoard_small, fun f => ⟨fun ⟨_, fits⟩ => ?_, fun ⟨input, satisfies⟩ => ?_⟩⟩
  · obtain ⟨v, solves, _⟩ := exists_solution valid (npDesign_proper f) fits
    obtain ⟨input, mem, _⟩ := (npDesign_solutions f).onto v solves
    exact ⟨input, f.mem_giving.mp mem⟩
  · exact ⟨_, isLayout valid (npDesign_proper f) ((npDesign_solutions f).solves input (f.mem_giving.mpr satisfies))⟩

theorem count (valid : T.Valid) (parsimonious : T.Parsimonious) : Count T.frame.rule T.npBoard :=
  ⟨npBoard_small, fun f =>
    f.count_eq true ▸ (realises valid (npDesign_proper f) parsimonious).count (npDesign_solutions f)⟩

end TileSet

end Minesweeper
