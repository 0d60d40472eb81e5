import Proof.Kernel

/-! Backtracking over Boolean variables. The order is a hint: a bad one is slow or fails, and no more. -/

namespace Minesweeper

/-- The variables that are known to be false and to be true, as sets of bits. -/
structure Known where
  no : Nat
  yes : Nat

def Known.is (known : Known) (i : Nat) (value : Bool) : Bool :=
  value.casesOn (bit known.no i) (bit known.yes i)

def Known.add (known : Known) (i : Nat) : Bool → Known
  | false => ⟨known.no ||| 2 ^ i, known.yes⟩
  | true => ⟨known.no, known.yes ||| 2 ^ i⟩

def Known.Fits (known : Known) (values : Nat → Bool) : Prop :=
  ∀ i value, known.is i value = true → values i = value

/-- Each variable in turn, with the constraints to test once it has a value. -/
abbrev Order (α : Type) := List (Nat × List α)

/-- Every assignment breaks a constraint or is accepted. -/
def search {α : Type} (broken : Known → α → Bool) (accepted : Known → Bool) : Order α → Known → Bool
  | [], known => accepted known
  | (i, tests) :: rest, known => [false, true].all fun value =>
      tests.any (broken (known.add i value)) || search broken accepted rest (known.add i value)

theorem search_complete {α : Type} {broken : Known → α → Bool} {accepted : Known → Bool}
    {order : Order α} (checked : search broken accepted order ⟨0, 0⟩ = true) (values : Nat → Bool)
    (unbroken : ∀ known test, known.Fits values → broken known test = true → False) :
    ∃ known, known.Fits values ∧ accepted known = true := by
  have fits : Known.Fits ⟨0, 0⟩ values := by simp [Known.Fits, Known.is, bit_eq]
  generalize Known.mk 0 0 = known at checked fits
  induction order generalizing known with
  | nil => exact ⟨known, fits, checked⟩
  | cons step rest ih =>
    obtain ⟨i, tests⟩ := step
    have next : (known.add i (values i)).Fits values := by
      intro j value
      have := fits j value
      cases h : values i <;> cases value <;> simp [Known.add, Known.is, bit_eq, Nat.testBit_two_pow] at * <;> grind
    rw [search, List.all_eq_true] at checked
    rcases Bool.or_eq_true_iff.mp (checked (values i) (by simp)) with stopped | deeper
    · obtain ⟨test, _, bad⟩ := List.any_eq_true.mp stopped
      exact (unbroken _ test next bad).elim
    · exact ih _ deeper next

end Minesweeper
