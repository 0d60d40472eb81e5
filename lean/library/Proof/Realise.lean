import Proof.Game
import Proof.Matrix

/-! A position that *realises* a design. Counting and play on it are questions about the design alone. -/

namespace Minesweeper

/-- The position's layouts correspond one to one to the design's solutions. -/
structure Realises (rule : Rule) (p : Position) (d : Design) (layout : (Nat → Bool) → Cell → Bool) : Prop where
  isLayout : ∀ v, d.Solves v → IsLayout rule p (layout v)
  onto : ∀ mines, IsLayout rule p mines → ∃ v, d.Solves v ∧ mines = layout v
  eq_iff : ∀ u v, d.Solves u → d.Solves v → (layout u = layout v ↔ ∀ i < d.signals, u i = v i)

/-- A cell's clues depend on the solution only if the cell shows a peek's signal, under that peek's guard. -/
def Discreet (rule : Rule) (p : Position) (d : Design) (layout : (Nat → Bool) → Cell → Bool) : Prop :=
  ∀ c, p.Covered c → ∀ u v, d.Solves u → d.Solves v → layout u c = false → layout v c = false →
    rule.clues (layout u) c = rule.clues (layout v) c ∨ ∃ guard shown, .peek guard shown ∈ d.rows ∧
      u shown ≠ v shown ∧ ∃ level, ∀ w, d.Solves w → layout w c = false → w guard = level

/-- It also has a counter, and its cells tell a player what the design's peeks do and no more. -/
structure Plays (rule : Rule) (p : Position) (d : Design) (layout : (Nat → Bool) → Cell → Bool) : Prop
    extends Realises rule p d layout where
  counted : p.counter.isSome
  silent : Discreet rule p d layout
  tells : ∀ guard shown, .peek guard shown ∈ d.rows → ∀ level, ∃ c, p.Covered c ∧
    ∀ u, d.Solves u → u guard = level → layout u c = false ∧ ∀ v, d.Solves v → v guard = level →
      ∀ n ∈ rule.clues (layout u) c, n ∈ rule.clues (layout v) c → u shown = v shown

variable {α : Type}

/-- A list names each solution of the design once. -/
structure Enumerates (d : Design) (xs : List α) (signal : α → Nat → Bool) : Prop where
  nodup : xs.Nodup
  solves : ∀ x ∈ xs, d.Solves (signal x)
  onto : ∀ v, d.Solves v → ∃ x ∈ xs, ∀ i < d.signals, signal x i = v i
  injective : ∀ a ∈ xs, ∀ b ∈ xs, (∀ i < d.signals, signal a i = signal b i) → a = b

/-- A signal has one value in all these solutions. -/
def Steady (signal : α → Nat → Bool) (set : α → Prop) (i : Nat) : Prop :=
  ∀ a b, set a → set b → signal a i = signal b i

/-- No peek is both safe and informative in these solutions. -/
def Blind (d : Design) (signal : α → Nat → Bool) (set : α → Prop) : Prop :=
  ∀ guard shown, .peek guard shown ∈ d.rows → Steady signal set guard → Steady signal set shown

/-- No two or more of these solutions leave the player blind. Just such sets are won by one strategy. -/
def Winnable (d : Design) (signal : α → Nat → Bool) (ws : List α) : Prop :=
  ∀ set : α → Prop, (∀ x, set x → x ∈ ws) → Blind d signal set → ∀ a b, set a → set b → a = b

variable {rule : Rule} {p : Position} {d : Design} {layout : (Nat → Bool) → Cell → Bool}
  {xs : List α} {signal : α → Nat → Bool}

namespace Realises

variable (real : Realises rule p d layout) (listed : Enumerates d xs signal)
include real listed

theorem isLayout_iff {mines : Cell → Bool} : IsLayout rule p mines ↔ ∃ x ∈ xs, layout (signal x) = mines := by
  constructor
  · intro fits
    obtain ⟨v, solves, rfl⟩ := real.onto mines fits
    obtain ⟨x, mem, same⟩ := listed.onto v solves
    exact ⟨x, mem, (real.eq_iff _ _ (listed.solves x mem) solves).mpr same⟩
  · rintro ⟨x, mem, rfl⟩
    exact real.isLayout _ (listed.solves x mem)

theorem injective : ∀ a ∈ xs, ∀ b ∈ xs, layout (signal a) = layout (signal b) → a = b := fun a ha b hb same =>
  listed.injective a ha b hb ((real.eq_iff _ _ (listed.solves a ha) (listed.solves b hb)).mp same)

theorem count : Exactly xs.length (IsLayout rule p) :=
  ⟨_, nodup_map listed.nodup (real.injective listed), List.length_map _,
    fun _ => List.mem_map.trans (real.isLayout_iff listed).symm⟩

theorem score (strategy : Strategy) : ∃ ws : List α, ws.Nodup ∧ Scores rule p strategy ws.length ∧
    ∀ x, x ∈ ws ↔ x ∈ xs ∧ Wins rule p (layout (signal x)) [] strategy := by
  classical
  refine ⟨xs.filter fun x => Wins rule p (layout (signal x)) [] strategy, listed.nodup.filter _,
    ⟨_, nodup_map (listed.nodup.filter _) fun a ha b hb =>
      real.injective listed a (List.mem_filter.mp ha).1 b (List.mem_filter.mp hb).1, List.length_map _, ?_⟩, by simp⟩
  simp only [real.isLayout_iff listed, List.mem_map, List.mem_filter, decide_eq_true_eq]
  grind

end Realises

namespace Plays

variable (plays : Plays rule p d layout) (listed : Enumerates d xs signal)
include plays listed

theorem stuck {set : α → Prop} (subset : ∀ x, set x → x ∈ xs) (blind : Blind d signal set) :
    Stuck rule p fun mines => ∃ x, set x ∧ layout (signal x) = mines := by
  rintro c covered safe _ _ ⟨a, ha, rfl⟩ ⟨b, hb, rfl⟩
  have solves := fun x h => listed.solves x (subset x h)
  have safe := fun x h => safe _ ⟨x, h, rfl⟩
  refine (plays.silent c covered _ _ (solves a ha) (solves b hb) (safe a ha) (safe b hb)).resolve_right ?_
  rintro ⟨guard, shown, peek, differs, level, guarded⟩
  refine differs (blind guard shown peek (fun x y hx hy => ?_) a b ha hb)
  rw [guarded _ (solves x hx) (safe x hx), guarded _ (solves y hy) (safe y hy)]

/-- What a strategy wins is winnable. -/
theorem winnable_of_scores {strategy : Strategy} {won : Nat} (scores : Scores rule p strategy won) :
    ∃ ws ⊆ xs, ws.Nodup ∧ ws.length = won ∧ Winnable d signal ws := by
  obtain ⟨ws, nodup, score, mem⟩ := plays.toRealises.score listed strategy
  refine ⟨ws, fun x h => ((mem x).mp h).1, nodup, score.unique scores, fun set subset blind a b ha hb => ?_⟩
  have won := fun x h => (mem x).mp (subset x h)
  refine plays.toRealises.injective listed a (won a ha).1 b (won b hb).1
    ((plays.stuck listed (fun x h => (won x h).1) blind).wins_one plays.counted ?_ strategy [] (by simp) ?_
      ⟨a, ha, rfl⟩ ⟨b, hb, rfl⟩)
  · rintro _ ⟨x, h, rfl⟩; exact plays.isLayout _ (listed.solves x (won x h).1)
  · rintro _ ⟨x, h, rfl⟩; exact (won x h).2

/-- What is winnable is won by some strategy. -/
theorem wins_of_winnable {ws : List α} (subset : ws ⊆ xs) (winnable : Winnable d signal ws) :
    ∃ strategy, ∀ x ∈ ws, ∀ opened, Wins rule p (layout (signal x)) opened strategy := by
  refine wins_all (fun x => layout (signal x)) ws fun ys some => ?_
  by_cases blind : Blind d signal (· ∈ ys)
  · exact .inl fun a ha b hb => winnable (· ∈ ys) (fun _ h => some h) blind a b ha hb
  simp only [Blind, Steady, Classical.not_forall] at blind
  obtain ⟨guard, shown, peek, steady, a, b, ha, hb, differs⟩ := blind
  obtain ⟨c, covered, tells⟩ := plays.tells guard shown peek (signal a guard)
  have solves := fun x h => listed.solves x (subset (some h))
  exact .inr ⟨c, covered, fun x h => (tells _ (solves x h) (steady x a h ha)).1, a, ha, b, hb, fun n first second =>
    differs ((tells _ (solves a ha) rfl).2 _ (solves b hb) (steady b a hb ha) n first second)⟩

theorem scores_of_winnable {ws : List α} (subset : ws ⊆ xs) (nodup : ws.Nodup)
    (winnable : Winnable d signal ws) : ∃ strategy won, Scores rule p strategy won ∧ ws.length ≤ won := by
  obtain ⟨strategy, wins⟩ := plays.wins_of_winnable listed subset winnable
  obtain ⟨all, _, score, mem⟩ := plays.toRealises.score listed strategy
  exact ⟨strategy, _, score, length_le_of_subset nodup fun x h => (mem x).mpr ⟨subset h, wins x h []⟩⟩

end Plays

end Minesweeper
