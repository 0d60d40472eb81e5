import Proof.Circuits

/-! A circuit with a coin and keys: the signals that the last two theorems on play share.

After the circuit's own signals come the negated output; a free *coin*; the *verdict*, which is true when
the output is and the coin is not; `e` free *keys*; and `e` *locks*. Lock `i` is true when no key up to
`i` is, so a player knows it only after seeing those keys. -/

namespace Minesweeper

/-- The free signals: the inputs, the keys and the coin. -/
abbrev Draw := List Bool × List Bool × Bool

def draws (inputs keys : Nat) : List Draw := pairs (allInputs inputs) (pairs (allInputs keys) [false, true])

theorem mem_draws {inputs keys : Nat} {x : Draw} :
    x ∈ draws inputs keys ↔ x.1.length = inputs ∧ x.2.1.length = keys := by
  simp [draws, mem_pairs, mem_allInputs]

theorem nodup_draws (inputs keys : Nat) : (draws inputs keys).Nodup :=
  nodup_pairs (nodup_allInputs _) (nodup_pairs (nodup_allInputs _) (by decide))

theorem length_draws (inputs keys : Nat) : (draws inputs keys).length = 2 ^ inputs * (2 ^ keys * 2) := by
  simp [draws, length_pairs, length_allInputs]

/-- None of the keys up to `i` is true. -/
def unlocked (keys : Nat → Bool) (i : Nat) : Bool := (List.range (i + 1)).all (!keys ·)

theorem unlocked_iff {keys : Nat → Bool} {i : Nat} : unlocked keys i = true ↔ ∀ j ≤ i, keys j = false := by
  simp [unlocked, Nat.lt_succ_iff]

theorem unlocked_congr {a b : Nat → Bool} {i : Nat} (same : ∀ j ≤ i, a j = b j) : unlocked a i = unlocked b i := by
  rw [Bool.eq_iff_iff, unlocked_iff, unlocked_iff]
  exact forall_congr' fun j => forall_congr' fun h => by rw [same j h]

namespace Circuit

variable (f : Circuit) (e : Nat)

def coin : Nat := f.size + 1
def verdict : Nat := f.size + 2
def key (i : Nat) : Nat := f.size + 3 + i
def lock (i : Nat) : Nat := f.size + 3 + e + i

def coinDesign (peeks : List (Nat × Nat)) : Design where
  signals := f.size + 3 + 2 * e
  rows := f.rows ++ [.gate [f.out] f.size, .gate [f.size, f.coin] f.verdict] ++
    (List.range e).map (fun i => .gate ((List.range (i + 1)).map f.key) (f.lock e i)) ++
    peeks.map fun peek => .peek peek.1 peek.2

def coinSignal (x : Draw) (i : Nat) : Bool :=
  if i < f.size then f.signal x.1 i
  else if i = f.size then !f.value x.1
  else if i = f.coin then x.2.2
  else if i = f.verdict then f.value x.1 && !x.2.2
  else if i < f.size + 3 + e then x.2.1.getD (i - (f.size + 3)) false
  else unlocked (x.2.1.getD · false) (i - (f.size + 3 + e))

variable {f e} {x : Draw} {i : Nat} {peeks : List (Nat × Nat)}

theorem coinSignal_own (h : i < f.size) : f.coinSignal e x i = f.signal x.1 i := if_pos h

theorem coinSignal_input (length : x.1.length = f.inputs) (h : i < f.inputs) :
    f.coinSignal e x i = x.1.getD i false := by
  rw [coinSignal_own (by have := f.size_eq; omega), signal_input length h]

theorem coinSignal_out (length : x.1.length = f.inputs) : f.coinSignal e x f.out = f.value x.1 := by
  rw [coinSignal_own (i := f.out) (Nat.lt_succ_self _), signal_out length]

theorem coinSignal_not : f.coinSignal e x f.size = !f.value x.1 := by simp [coinSignal]

theorem coinSignal_coin : f.coinSignal e x f.coin = x.2.2 := by
  rw [coinSignal, coin, if_neg (by omega), if_neg (by omega), if_pos rfl]

theorem coinSignal_verdict : f.coinSignal e x f.verdict = (f.value x.1 && !x.2.2) := by
  rw [coinSignal, coin, verdict, if_neg (by omega), if_neg (by omega), if_neg (by omega), if_pos rfl]

theorem coinSignal_key (h : i < e) : f.coinSignal e x (f.key i) = x.2.1.getD i false := by
  rw [coinSignal, coin, verdict, key, if_neg (by omega), if_neg (by omega), if_neg (by omega), if_neg (by omega),
    if_pos (by omega), Nat.add_sub_cancel_left]

theorem coinSignal_lock : f.coinSignal e x (f.lock e i) = unlocked (x.2.1.getD · false) i := by
  rw [coinSignal, coin, verdict, lock, if_neg (by omega), if_neg (by omega), if_neg (by omega), if_neg (by omega),
    if_neg (by omega), Nat.add_sub_cancel_left]

theorem coinDesign_peek {guard shown : Nat} :
    .peek guard shown ∈ (f.coinDesign e peeks).rows ↔ (guard, shown) ∈ peeks := by
  simp [coinDesign]

theorem coinDesign_proper (proper : ∀ peek ∈ peeks, (Row.peek peek.1 peek.2).Proper (f.size + 3 + 2 * e)) :
    (f.coinDesign e peeks).Proper := by
  simp only [Design.Proper, coinDesign, List.forall_mem_append, List.forall_mem_map]
  refine ⟨⟨⟨f.rows_proper (by omega), ?_⟩, ?_⟩, proper⟩ <;> simp [Row.Proper, verdict, lock] <;> omega

theorem coinDesign_solves {v : Nat → Bool} : (f.coinDesign e peeks).Solves v ↔
    (∀ row ∈ f.rows, row.Holds v) ∧ v f.size = !v f.out ∧ v f.verdict = (!v f.size && !v f.coin) ∧
      ∀ i < e, v (f.lock e i) = unlocked (fun j => v (f.key j)) i := by
  have locks : ∀ i < e, norBefore v ((List.range (i + 1)).map f.key) (f.lock e i) =
      unlocked (fun j => v (f.key j)) i := fun i h => by
    rw [Bool.eq_iff_iff, unlocked_iff]; simp [norBefore, key, lock]; grind
  have negation : norBefore v [f.out] f.size = !v f.out := by simp [norBefore, f.size_eq]
  have verdict : norBefore v [f.size, f.coin] f.verdict = (!v f.size && !v f.coin) := by
    simp [norBefore, coin, verdict]
  simp only [Design.Solves, coinDesign, List.forall_mem_append, List.forall_mem_map, List.forall_mem_cons]
  simp +contextual [Row.Holds, locks, negation, verdict, and_assoc]

theorem coinDesign_solutions (f : Circuit) (e : Nat) (peeks : List (Nat × Nat)) :
    Enumerates (f.coinDesign e peeks) (draws f.inputs e) (f.coinSignal e) where
  nodup := nodup_draws ..
  solves x mem := by
    have length := (mem_draws.mp mem).1
    refine coinDesign_solves.mpr ⟨rows_hold length fun _ => coinSignal_own, ?_, ?_, fun i h => ?_⟩
    · rw [coinSignal_not, coinSignal_out length]
    · rw [coinSignal_verdict, coinSignal_not, coinSignal_coin, Bool.not_not]
    · exact coinSignal_lock.trans (unlocked_congr fun j _ => (coinSignal_key (by omega)).symm)
  onto v solves := by
    have ⟨gates, negation, verdict, locks⟩ := coinDesign_solves.mp solves
    refine ⟨(firstBits f.inputs v, firstBits e fun j => v (f.key j), v f.coin), by simp [mem_draws], fun i h => ?_⟩
    have : i < f.size ∨ i = f.size ∨ i = f.coin ∨ i = f.verdict ∨
        i - (f.size + 3) < e ∧ i = f.key (i - (f.size + 3)) ∨
        i - (f.size + 3 + e) < e ∧ i = f.lock e (i - (f.size + 3 + e)) := by
      simp only [coinDesign, coin, Circuit.verdict, key, lock] at h ⊢; omega
    rcases this with own | rfl | rfl | rfl | ⟨small, eq⟩ | ⟨small, eq⟩
    · rw [coinSignal_own own, signal_firstBits gates own]
    · rw [coinSignal_not, value_firstBits gates, negation]
    · exact coinSignal_coin
    · rw [coinSignal_verdict, value_firstBits gates, verdict, negation, Bool.not_not]
    · rw [eq, coinSignal_key small, getD_firstBits _ small]
    · rw [eq, coinSignal_lock, locks _ small]
      exact unlocked_congr fun j _ => getD_firstBits _ (by omega)
  injective a ha b hb same := by
    rw [mem_draws] at ha hb
    have := f.size_eq
    simp only [coinDesign] at same
    refine Prod.ext (bits_ext ha.1 hb.1 fun i h => ?_) (Prod.ext (bits_ext ha.2 hb.2 fun i h => ?_) ?_)
    · simpa only [coinSignal_input ha.1 h, coinSignal_input hb.1 h] using same i (by omega)
    · simpa only [coinSignal_key h] using same (f.key i) (by rw [key]; omega)
    · simpa only [coinSignal_coin] using same f.coin (by rw [coin]; omega)

end Circuit

end Minesweeper
