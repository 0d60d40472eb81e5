import Statement

/-! Counting with lists. -/

namespace Minesweeper

variable {α β : Type}

theorem length_le_of_subset {small large : List α} (nodup : small.Nodup) (subset : small ⊆ large) :
    small.length ≤ large.length := by
  classical
  induction small generalizing large with
  | nil => simp
  | cons a rest ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.mp nodup
    have present : a ∈ large := subset (by simp)
    have := @ih (large.erase a) nodup fun b hb =>
      (List.mem_erase_of_ne (by rintro rfl; exact fresh hb)).mpr (subset (by simp [hb]))
    have := List.length_erase_of_mem present
    have := List.length_pos_of_mem present
    simp only [List.length_cons]
    omega

/-- The pigeonhole principle. -/
theorem subset_of_length_le {small large : List α} (nodup : small.Nodup) (subset : small ⊆ large)
    (long : large.length ≤ small.length) : large ⊆ small := fun a present =>
  Classical.byContradiction fun absent => by
    have := length_le_of_subset (List.nodup_cons.mpr ⟨absent, nodup⟩)
      (List.cons_subset.mpr ⟨present, subset⟩)
    simp only [List.length_cons] at this
    omega

theorem nodup_map {list : List α} {f : α → β} (nodup : list.Nodup)
    (injective : ∀ a ∈ list, ∀ b ∈ list, f a = f b → a = b) : (list.map f).Nodup :=
  List.pairwise_map.mpr (nodup.imp_of_mem fun ha hb ne same => ne (injective _ ha _ hb same))

theorem Exactly.le {n m : Nat} {p q : α → Prop} (hp : Exactly n p) (hq : Exactly m q)
    (implies : ∀ a, p a → q a) : n ≤ m := by
  obtain ⟨small, nodup, rfl, hp⟩ := hp
  obtain ⟨large, _, rfl, hq⟩ := hq
  exact length_le_of_subset nodup fun a ha => (hq a).mpr (implies a ((hp a).mp ha))

theorem Exactly.unique {n m : Nat} {p : α → Prop} (hn : Exactly n p) (hm : Exactly m p) : n = m :=
  Nat.le_antisymm (hn.le hm fun _ => id) (hm.le hn fun _ => id)

/-- Two counts are equal if they are so in each part of a partition. -/
theorem countP_eq_of_parts [DecidableEq β] (part : α → β) {p q : α → Bool} {list : List α}
    (each : ∀ b, (list.filter (part · = b)).countP p = (list.filter (part · = b)).countP q) :
    list.countP p = list.countP q := by
  have union : ∀ parts : List β,
      (list.filter (part · ∈ parts)).countP p = (list.filter (part · ∈ parts)).countP q := by
    intro parts
    induction parts with
    | nil => simp [List.countP_filter]
    | cons b rest ih =>
      by_cases old : b ∈ rest
      · have : ∀ a, part a ∈ b :: rest ↔ part a ∈ rest := by grind
        simpa only [this] using ih
      · have sum : ∀ (r : α → Bool) (l : List α), (l.filter (part · ∈ b :: rest)).countP r =
            (l.filter (part · = b)).countP r + (l.filter (part · ∈ rest)).countP r := by
          intro r l
          induction l <;> grind
        rw [sum, sum, each, ih]
  have all := union (list.map part)
  rwa [List.filter_eq_self.mpr fun a ha => decide_eq_true (List.mem_map_of_mem ha)] at all

def pairs (as : List α) (bs : List β) : List (α × β) := as.flatMap fun a => bs.map (a, ·)

theorem mem_pairs {as : List α} {bs : List β} {pair : α × β} : pair ∈ pairs as bs ↔ pair.1 ∈ as ∧ pair.2 ∈ bs := by
  cases pair; simp [pairs]

theorem length_pairs (as : List α) (bs : List β) : (pairs as bs).length = as.length * bs.length := by
  simp [pairs, List.map_const']

theorem nodup_pairs {as : List α} {bs : List β} (ha : as.Nodup) (hb : bs.Nodup) : (pairs as bs).Nodup :=
  List.pairwise_flatMap.mpr ⟨fun _ _ => nodup_map hb (by simp), ha.imp fun ne => by simp [ne]⟩

theorem mem_allInputs {n : Nat} {input : List Bool} : input ∈ allInputs n ↔ input.length = n := by
  induction n generalizing input with
  | zero => simp [allInputs]
  | succ n ih => rcases input with _ | ⟨_ | _, rest⟩ <;> simp [allInputs, ih]

theorem nodup_allInputs (n : Nat) : (allInputs n).Nodup := by
  induction n with
  | zero => simp [allInputs]
  | succ n ih =>
    exact List.nodup_append.mpr ⟨nodup_map ih (by simp), nodup_map ih (by simp), by simp⟩

theorem length_allInputs (n : Nat) : (allInputs n).length = 2 ^ n := by
  induction n <;> simp [allInputs, *]
  omega

/-- Lists of bits of one length are equal if their entries are. -/
theorem bits_ext {a b : List Bool} {n : Nat} (ha : a.length = n) (hb : b.length = n)
    (same : ∀ i < n, a.getD i false = b.getD i false) : a = b :=
  List.ext_getElem (by omega) fun i h₁ h₂ => by simpa [h₁, h₂] using same i (by omega)

/-- The first `n` values of a function. -/
def firstBits (n : Nat) (f : Nat → Bool) : List Bool := (List.range n).map f

@[simp] theorem length_firstBits (n : Nat) (f : Nat → Bool) : (firstBits n f).length = n := by
  simp [firstBits]

theorem getD_firstBits {n i : Nat} (f : Nat → Bool) (h : i < n) : (firstBits n f).getD i false = f i := by
  simp [firstBits, h]

end Minesweeper
