import Statement

/-! Opening or flagging covered cells that are the same in every layout. -/

namespace Minesweeper

/-- The position with some covered cells shown as they are in the layout `known`. -/
def Position.settle (p : Position) (rule : Rule) (known settled : Cell → Bool) : Position :=
  { p with square := fun c =>
      if p.square c = .covered ∧ settled c then (if known c then .flag else .clue ((rule.clues known c).headD 0))
      else p.square c }

variable {p : Position} {rule : Rule} {known settled mines : Cell → Bool} {c : Cell}

theorem covered_settle : (p.settle rule known settled).Covered c ↔ p.Covered c ∧ settled c = false := by
  simp only [Position.Covered, Position.settle, Position.cells]; grind

theorem IsLayout.of_settle (fits : IsLayout rule (p.settle rule known settled) mines) : IsLayout rule p mines :=
  { fits with
    flags := fun c onBoard flag => fits.flags c onBoard (by simp [Position.settle, flag])
    clues := fun c onBoard n clue => fits.clues c onBoard n (by simp [Position.settle, clue]) }

theorem IsLayout.head_mem (fits : IsLayout rule p mines) (onBoard : c ∈ p.cells) (safe : mines c = false) :
    (rule.clues mines c).headD 0 ∈ rule.clues mines c := by
  have := fits.canShow c onBoard safe
  cases h : rule.clues mines c <;> simp_all

theorem IsLayout.settle (fits : IsLayout rule p mines) (same : ∀ c, p.Covered c → settled c = true →
      mines c = known c ∧ (known c = false → rule.clues mines c = rule.clues known c)) :
    IsLayout rule (p.settle rule known settled) mines :=
  { fits with
    flags := fun c onBoard flag => by
      have := fits.flags c onBoard
      have := fun covered => same c ⟨onBoard, covered⟩
      simp only [Position.settle] at flag; grind
    clues := fun c onBoard n clue => by
      have := fits.clues c onBoard n
      have := fun covered => same c ⟨onBoard, covered⟩
      have := fits.head_mem onBoard
      simp only [Position.settle] at clue; grind }

end Minesweeper
