import Proof.Game
import Proof.Scene

/-! Facts that any player knows, proved from `Statement.lean`, to show that its words mean what they say. -/

namespace Minesweeper.Facts

/-- The ordinary game. -/
def plain : Rule where
  pattern := ⟨1, 1, [0]⟩
  kinds _ := ⟨[⟨-1, -1⟩, ⟨0, -1⟩, ⟨1, -1⟩, ⟨-1, 0⟩, ⟨1, 0⟩, ⟨-1, 1⟩, ⟨0, 1⟩, ⟨1, 1⟩],
    fun mines => [mines.count true], []⟩

/-- A row of covered cells over a row of numbers. -/
def wall (numbers : List Nat) (counter : Option Nat) : Position :=
  ⟨numbers.length, 2, fun c => if c.y = 0 then .covered else .clue (numbers.getD c.x.toNat 0), counter⟩

/-- Mines in the top row. -/
def top (mines : List Bool) (c : Cell) : Bool := within mines.length 1 c && mines.getD c.x.toNat false

/-- The layouts of a wall can be listed by trying every top row. -/
theorem isLayout_wall {numbers : List Nat} {counter : Option Nat} {mines : Cell → Bool}
    (fits : IsLayout plain (wall numbers counter) mines) : ∃ row ∈ allInputs numbers.length, mines = top row := by
  refine ⟨firstBits numbers.length fun x => mines ⟨x, 0⟩, by simp [mem_allInputs], funext fun c => ?_⟩
  rw [top, length_firstBits]
  cases inside : within numbers.length 1 c
  · refine Bool.eq_false_iff.mpr fun mine => ?_
    have onBoard := fits.onBoard c mine
    have := mem_rectangle.mp onBoard
    have : c.y ≠ 0 := by simp [within, wall] at *; omega
    simp [(fits.clues c onBoard _ (if_neg this)).1] at mine
  · have := mem_rectangle.mp (within_iff.mp inside)
    rw [getD_firstBits _ (by omega), Bool.true_and]
    congr 1; ext <;> dsimp only <;> omega

def Fits (numbers : List Nat) (counter : Option Nat) (row : List Bool) : Prop :=
  (∀ c ∈ (wall numbers counter).cells,
    (plain.scene numbers.length 2 (top row) c).allows ((wall numbers counter).square c) = true) ∧
  ∀ total ∈ counter, (wall numbers counter).cells.countP (top row) = total
deriving Decidable

theorem isLayout_iff {numbers : List Nat} {counter : Option Nat} {mines : Cell → Bool} :
    IsLayout plain (wall numbers counter) mines ↔
      mines ∈ ((allInputs numbers.length).filter (Fits numbers counter ·)).map top := by
  simp only [List.mem_map, List.mem_filter, decide_eq_true_eq]
  constructor
  · intro fits
    obtain ⟨row, mem, rfl⟩ := isLayout_wall fits
    refine ⟨row, ⟨mem, fun c onBoard => ?_, fits.counter⟩, rfl⟩
    rw [show plain.scene numbers.length 2 (top row) c = _ from Rule.scene_eq fits.onBoard c]
    cases square : (wall numbers counter).square c with
    | covered => simp [Scene.allows, Rule.clues, Rule.kind, plain]
    | flag => simp [Scene.allows, Rule.kind, plain, fits.flags c onBoard square]
    | clue n => simp [Scene.allows, fits.clues c onBoard n square, show (plain.kind c).bans = [] from rfl]
  · rintro ⟨row, ⟨mem, allowed, total⟩, rfl⟩
    refine isLayout_of_scenes (fun c mine => ?_) allowed total
    simp only [top, Bool.and_eq_true, within_iff, mem_rectangle, mem_allInputs.mp mem] at mine
    exact mem_rectangle.mpr (by simp only [wall]; omega)

/-- Under 1-2-1 the mines stand over the ones. -/
theorem one_two_one (mines : Cell → Bool) :
    IsLayout plain (wall [1, 2, 1] none) mines ↔ mines = top [true, false, true] := by
  rw [isLayout_iff, show List.filter _ _ = [[true, false, true]] by decide +kernel]; simp

/-- A 3 with two covered neighbours is a contradiction. -/
theorem too_few_cells (mines : Cell → Bool) : ¬IsLayout plain (wall [3, 3] none) mines := by
  rw [isLayout_iff, show List.filter _ _ = [] by decide +kernel]; simp

/-- So is a counter that the numbers do not bear out. -/
theorem wrong_counter (mines : Cell → Bool) : ¬IsLayout plain (wall [1, 2, 1] (some 3)) mines := by
  rw [isLayout_iff, show List.filter _ _ = [] by decide +kernel]; simp

/-- Two ones under two covered cells. -/
def toss : Position := wall [1, 1] (some 1)

theorem toss_layouts (mines : Cell → Bool) :
    IsLayout plain toss mines ↔ mines = top [false, true] ∨ mines = top [true, false] := by
  rw [toss, isLayout_iff, show List.filter _ _ = [[false, true], [true, false]] by decide +kernel]; simp

theorem toss_differ : top [false, true] ≠ top [true, false] := fun same => absurd (congrFun same here) (by decide)

theorem toss_stuck : Stuck plain toss (IsLayout plain toss) := fun c covered safe => by
  have : ∀ c ∈ toss.cells, toss.square c = .covered → top [false, true] c = false → top [true, false] c ≠ false := by
    decide +kernel
  exact (this c covered.1 covered.2 (safe _ ((toss_layouts _).mpr (.inl rfl)))
    (safe _ ((toss_layouts _).mpr (.inr rfl)))).elim

/-- They are a fifty-fifty: there are two layouts, either can be won, no strategy wins both, and the
player must guess. -/
theorem fifty_fifty : Exactly 2 (IsLayout plain toss) ∧
    (∀ mines, ∃ strategy, Wins plain toss mines [] strategy) ∧
    (∀ strategy, ¬∀ mines, IsLayout plain toss mines → Wins plain toss mines [] strategy) ∧
    ¬NeedsNoGuess plain toss (top [false, true]) [] := by
  have left := (toss_layouts _).mpr (.inl rfl)
  have right := (toss_layouts _).mpr (.inr rfl)
  exact ⟨⟨[top [false, true], top [true, false]], by simp [toss_differ], rfl, by simp [toss_layouts]⟩,
    fun mines => (wins_known plain toss mines).imp fun _ wins => wins [],
    fun strategy wins => toss_differ (toss_stuck.wins_one rfl (fun _ => id) strategy [] (by simp) wins left right),
    fun solved => toss_differ (toss_stuck.needs_guess rfl left right solved (by simp [Shows]))⟩

/-- Three gates make an and, which one input in four satisfies. -/
example : Circuit.count ⟨2, [[0], [1]], [2, 3]⟩ true = 1 := by decide

/-- Nobody can name a coin before it is tossed, but anybody can afterwards. -/
example : ¬Quantified (fun v => v[0]! == v[1]!) 1 ∧ Quantified (fun v => v[1]! == v[2]!) 2 := by
  simp [Quantified]

end Minesweeper.Facts
