/-! Forms of common operations that the kernel evaluates quickly.

The kernel does the arithmetic of `Nat` directly and all else by unfolding, so each layer of notation
costs time. It remembers the value of each term that it has evaluated, until the theorem is checked. -/

namespace Minesweeper

def bit (bits i : Nat) : Bool := Nat.beq (Nat.land (Nat.shiftRight bits i) 1) 1

theorem bit_eq (bits i : Nat) : bit bits i = bits.testBit i := by
  show Nat.beq (bits >>> i &&& 1) 1 = _
  rw [Bool.eq_iff_iff]; simp [Nat.testBit, Nat.and_comm 1]

/-- `f n`, with `n` evaluated first, so that the kernel finds the result again for equal values. -/
def byValue (n : Nat) (f : Nat → Bool) : Bool := n.casesOn (f 0) fun m => f m.succ

@[simp] theorem byValue_eq (n : Nat) (f : Nat → Bool) : byValue n f = f n := by cases n <;> rfl

def equal (a b : Bool) : Bool := a.casesOn (b.casesOn true false) b

@[simp] theorem equal_iff {a b : Bool} : equal a b = true ↔ a = b := by cases a <;> cases b <;> decide

instance (priority := high) {α : Type} (p : α → Prop) [DecidablePred p] (list : List α) :
    Decidable (∀ a ∈ list, p a) :=
  decidable_of_iff (list.all fun a => decide (p a)) (by simp)

theorem forall_append {α : Type} {p : α → Prop} {first second : List α} (h₁ : ∀ a ∈ first, p a)
    (h₂ : ∀ a ∈ second, p a) : ∀ a ∈ first ++ second, p a := List.forall_mem_append.mpr ⟨h₁, h₂⟩

end Minesweeper
