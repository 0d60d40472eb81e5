import Proof.Counting

/-! Play on any position with a counter. Nothing here knows of tiles or circuits. -/

namespace Minesweeper

variable {rule : Rule} {p : Position} {a b : Cell → Bool}

/-- With a counter, a layout whose safe cells are all safe in another is that other. -/
theorem eq_of_cleared (counted : p.counter.isSome) (ha : IsLayout rule p a) (hb : IsLayout rule p b)
    {opened : List Cell} (cleared : Cleared p a opened) (safe : ∀ c ∈ opened, b c = false) : a = b := by
  obtain ⟨total, counter⟩ := Option.isSome_iff_exists.mp counted
  have fewer : ∀ c, b c = true → a c = true := fun c mine => by
    have onBoard := hb.onBoard c mine
    cases square : p.square c with
    | flag => exact ha.flags c onBoard square
    | clue n => simp [(hb.clues c onBoard n square).1] at mine
    | covered =>
      cases h : a c
      · simp [safe c (cleared c ⟨onBoard, square⟩ h)] at mine
      · rfl
  have sublist : (p.cells.filter b).Sublist (p.cells.filter a) := by
    have : p.cells.filter b = (p.cells.filter a).filter b := by
      rw [List.filter_filter]; exact List.filter_congr fun c _ => by simpa using fewer c
    exact this ▸ List.filter_sublist
  have same := sublist.eq_of_length (by
    rw [← List.countP_eq_length_filter, ← List.countP_eq_length_filter, ha.counter _ counter, hb.counter _ counter])
  funext c
  exact Bool.eq_iff_iff.mpr ⟨fun mine =>
    (List.mem_filter.mp (same ▸ List.mem_filter.mpr ⟨ha.onBoard c mine, mine⟩)).2, fewer c⟩

/-- No cell that is safe in all these layouts tells two of them apart. -/
def Stuck (rule : Rule) (p : Position) (layouts : (Cell → Bool) → Prop) : Prop :=
  ∀ c, p.Covered c → (∀ m, layouts m → m c = false) →
    ∀ a b, layouts a → layouts b → rule.clues a c = rule.clues b c

/-- **The lemma on silent moves.** Whatever cells a strategy opens, it wins at most one of a stuck set. -/
theorem Stuck.wins_one {layouts : (Cell → Bool) → Prop} (stuck : Stuck rule p layouts)
    (counted : p.counter.isSome) (fit : ∀ m, layouts m → IsLayout rule p m) (strategy : Strategy)
    (opened : List Cell) (safe : ∀ m, layouts m → ∀ c ∈ opened, m c = false)
    (wins : ∀ m, layouts m → Wins rule p m opened strategy) (ha : layouts a) (hb : layouts b) : a = b := by
  have ended : ∀ {opened}, (∀ m, layouts m → ∀ c ∈ opened, m c = false) →
      (∃ m, layouts m ∧ Cleared p m opened) → a = b := fun safe ⟨m, hm, cleared⟩ =>
    (eq_of_cleared counted (fit m hm) (fit a ha) cleared (safe a ha)).symm.trans
      (eq_of_cleared counted (fit m hm) (fit b hb) cleared (safe b hb))
  induction strategy generalizing opened with
  | stop => exact ended safe ⟨a, ha, wins a ha⟩
  | click c next ih =>
    by_cases over : ∃ m, layouts m ∧ Cleared p m opened
    · exact ended safe over
    have goes := fun m hm => Or.resolve_left (wins m hm) fun cleared => over ⟨m, hm, cleared⟩
    have ⟨covered, safeA, _⟩ := goes a ha
    obtain ⟨n, shown⟩ := List.exists_mem_of_ne_nil _ ((fit a ha).canShow c covered.1 safeA)
    exact ih n (c :: opened) (fun m hm => List.forall_mem_cons.mpr ⟨(goes m hm).2.1, safe m hm⟩) fun m hm =>
      (goes m hm).2.2 n (stuck c covered (fun m hm => (goes m hm).2.1) a m ha hm ▸ shown)

/-- A player who knows the layout wins. -/
theorem wins_known (rule : Rule) (p : Position) (mines : Cell → Bool) :
    ∃ strategy, ∀ opened, Wins rule p mines opened strategy := by
  suffices ∀ todo : List Cell, ∃ strategy, ∀ opened,
      Cleared p mines (todo ++ opened) → Wins rule p mines opened strategy from
    (this p.cells).imp fun _ wins opened => wins opened fun c covered _ => List.mem_append_left _ covered.1
  intro todo
  induction todo with
  | nil => exact ⟨.stop, fun _ cleared => cleared⟩
  | cons c rest ih =>
    obtain ⟨strategy, wins⟩ := ih
    by_cases safe : p.Covered c ∧ mines c = false
    · exact ⟨.click c fun _ => strategy, fun opened cleared =>
        .inr ⟨safe.1, safe.2, fun _ _ => wins _ (by unfold Cleared at *; grind)⟩⟩
    · exact ⟨strategy, fun opened cleared => wins _ (by unfold Cleared at *; grind)⟩

/-- If each two or more of these layouts have a safe cell that parts some of them, one strategy wins all. -/
theorem wins_all {α : Type} (layout : α → Cell → Bool) (xs : List α)
    (parted : ∀ ys ⊆ xs, (∀ a ∈ ys, ∀ b ∈ ys, a = b) ∨ ∃ c, p.Covered c ∧ (∀ x ∈ ys, layout x c = false) ∧
      ∃ a ∈ ys, ∃ b ∈ ys, ∀ n ∈ rule.clues (layout a) c, n ∉ rule.clues (layout b) c) :
    ∃ strategy, ∀ x ∈ xs, ∀ opened, Wins rule p (layout x) opened strategy := by
  rcases parted xs (List.Subset.refl _) with single | ⟨c, covered, safe, a, ha, b, hb, disjoint⟩
  · cases xs with
    | nil => exact ⟨.stop, by simp⟩
    | cons x _ => exact (wins_known rule p (layout x)).imp fun _ wins y hy => single x (by simp) y hy ▸ wins
  obtain ⟨next, wins⟩ := Classical.skolem.mp fun n =>
    have : (xs.filter fun x => n ∈ rule.clues (layout x) c).length < xs.length :=
      List.length_filter_lt_length_iff_exists.mpr (by
        by_cases h : n ∈ rule.clues (layout a) c
        · exact ⟨b, hb, by simpa using disjoint n h⟩
        · exact ⟨a, ha, by simpa using h⟩)
    wins_all layout (xs.filter fun x => n ∈ rule.clues (layout x) c) fun ys subset =>
      parted ys (subset.trans List.filter_sublist.subset)
  exact ⟨.click c next, fun x hx _ => .inr ⟨covered, safe x hx, fun n shown => wins n x (by simp [hx, shown]) _⟩⟩
termination_by xs.length
decreasing_by simpa using this

/-- The layout could have shown these clues. -/
abbrev Shows (rule : Rule) (mines : Cell → Bool) (found : List (Cell × Nat)) : Prop :=
  ∀ clue ∈ found, mines clue.1 = false ∧ clue.2 ∈ rule.clues mines clue.1

theorem eq_of_shows (counted : p.counter.isSome) (ha : IsLayout rule p a) (hb : IsLayout rule p b)
    {found : List (Cell × Nat)} (cleared : Cleared p a (found.map (·.1))) (shows : Shows rule b found) : a = b :=
  eq_of_cleared counted ha hb cleared (List.forall_mem_map.mpr fun clue h => (shows clue h).1)

/-- A strategy that wins every layout never guesses. -/
theorem needsNoGuess_of_wins (counted : p.counter.isSome) (ha : IsLayout rule p a) (strategy : Strategy)
    (found : List (Cell × Nat)) (shows : Shows rule a found)
    (wins : ∀ m, IsLayout rule p m → Shows rule m found → Wins rule p m (found.map (·.1)) strategy) :
    NeedsNoGuess rule p a found := by
  induction strategy generalizing found with
  | stop => exact .done (wins a ha shows)
  | click c next ih =>
    by_cases over : Cleared p a (found.map (·.1))
    · exact .done over
    have goes := fun m hm fits => Or.resolve_left (wins m hm fits) fun cleared =>
      over (eq_of_shows counted hm ha cleared shows ▸ cleared)
    refine .click c (goes a ha shows).1 (fun m hm fits => (goes m hm fits).2.1) fun n shown =>
      ih n _ (List.forall_mem_cons.mpr ⟨⟨(goes a ha shows).2.1, shown⟩, shows⟩) fun m hm fits => ?_
    have ⟨latest, earlier⟩ := List.forall_mem_cons.mp fits
    exact (goes m hm earlier).2.2 n latest.2

/-- A position that is stuck needs a guess, unless it has only one layout. -/
theorem Stuck.needs_guess (stuck : Stuck rule p (IsLayout rule p)) (counted : p.counter.isSome)
    (ha : IsLayout rule p a) (hb : IsLayout rule p b) {found : List (Cell × Nat)}
    (solved : NeedsNoGuess rule p a found) (shows : ∀ m, IsLayout rule p m → Shows rule m found) : a = b := by
  induction solved with
  | done cleared => exact eq_of_shows counted ha hb cleared (shows b hb)
  | click c covered provable _ ih =>
    have safe := fun m hm => provable m hm (shows m hm)
    obtain ⟨n, shown⟩ := List.exists_mem_of_ne_nil _ (ha.canShow c covered.1 (safe a ha))
    exact ih n shown fun m hm =>
      List.forall_mem_cons.mpr ⟨⟨safe m hm, stuck c covered safe a m ha hm ▸ shown⟩, shows m hm⟩

end Minesweeper
