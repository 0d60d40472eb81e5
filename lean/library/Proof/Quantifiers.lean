import Proof.Counting

/-! A quantified formula is true exactly when the existential player has a way to play. -/

namespace Minesweeper

/-- For all universal values `x`, `play x` is an assignment with those values that satisfies the matrix,
and each of its existential values depends only on the universal ones before it. -/
structure Chooser (matrix : List Bool → Bool) (e : Nat) (play : (Nat → Bool) → List Bool) : Prop where
  length : ∀ x, (play x).length = 2 * e
  satisfies : ∀ x, matrix (play x) = true
  universal : ∀ x, ∀ i < e, (play x).getD (2 * i + 1) false = x i
  causal : ∀ x x', ∀ i < e, (∀ j < i, x j = x' j) → (play x).getD (2 * i) false = (play x').getD (2 * i) false

variable {matrix : List Bool → Bool} {e : Nat}

theorem Quantified.chooser (holds : Quantified matrix e) : ∃ play, Chooser matrix e play := by
  induction e generalizing matrix with
  | zero => exact ⟨fun _ => [], fun _ => rfl, fun _ => holds, by simp, by simp⟩
  | succ e ih =>
    obtain ⟨y, rest⟩ := holds
    obtain ⟨play, later⟩ := Classical.skolem.mp fun x => ih (rest x)
    refine ⟨fun x => y :: x 0 :: play (x 0) (fun j => x (j + 1)), fun x => ?_, fun x => (later _).satisfies _, ?_, ?_⟩
    · simp [(later _).length]; omega
    · rintro x (_ | i) h
      · rfl
      · exact (later _).universal _ i (by omega)
    · rintro x x' (_ | i) h same
      · rfl
      · rw [← same 0 (by omega)]
        exact (later _).causal _ _ i (by omega) fun j h => same _ (by omega)

theorem Chooser.quantified {play : (Nat → Bool) → List Bool} (chooser : Chooser matrix e play) :
    Quantified matrix e := by
  induction e generalizing matrix play with
  | zero =>
    rw [Quantified, ← List.eq_nil_of_length_eq_zero (chooser.length fun _ => false), chooser.satisfies]
  | succ e ih =>
    refine ⟨(play fun _ => false).getD 0 false, fun first => ?_⟩
    let after (x : Nat → Bool) : Nat → Bool := fun | 0 => first | j + 1 => x j
    have split : ∀ x, ∃ rest, play (after x) = (play fun _ => false).getD 0 false :: first :: rest := fun x => by
      have length := chooser.length (after x)
      have chosen := chooser.causal (after x) (fun _ => false) 0 (by omega) (by simp)
      have given := chooser.universal (after x) 0 (by omega)
      match play (after x), length, chosen, given with
      | _ :: _ :: rest, _, chosen, given => exact ⟨rest, by congr⟩
    obtain ⟨rest, split⟩ := Classical.skolem.mp split
    refine ih (play := rest) ⟨fun x => ?_, fun x => split x ▸ chooser.satisfies _, fun x i h => ?_,
      fun x x' i h same => ?_⟩
    · have := split x ▸ chooser.length (after x)
      simp only [List.length_cons] at this; omega
    · have := chooser.universal (after x) (i + 1) (by omega)
      rwa [split] at this
    · have := chooser.causal (after x) (after x') (i + 1) (by omega) fun
        | 0, _ => rfl
        | j + 1, _ => same j (by omega)
      rwa [split, split] at this

end Minesweeper
