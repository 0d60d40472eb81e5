import Proof.Plane

/-! All that the rule asks of one cell, as a function of what lies round it. -/

namespace Minesweeper

structure Scene where
  mine : Bool
  clues : List Nat
  banned : Bool

/-- What lies at each step from a cell: a mine, a safe cell, or nothing. -/
abbrev View := Cell → Option Bool

def Kind.reads (kind : Kind) : List Cell := here :: (kind.sees ++ kind.bans.flatMap (·.steps))

def Kind.scene (kind : Kind) (view : View) : Scene where
  mine := (view here).getD false
  clues := kind.clues (kind.sees.map fun step => (view step).getD false)
  banned := kind.bans.any fun ban => ban.forbids (ban.steps.map view)

theorem Kind.scene_congr {kind : Kind} {a b : View} (same : ∀ step ∈ kind.reads, a step = b step) :
    kind.scene a = kind.scene b := by
  simp only [reads, List.mem_cons, List.mem_append, List.mem_flatMap] at same
  simp only [scene, Scene.mk.injEq]
  refine ⟨by rw [same _ (.inl rfl)], ?_, ?_⟩
  · rw [List.map_congr_left fun step h => by rw [same step (.inr (.inl h))]]
  · rw [Bool.eq_iff_iff, List.any_eq_true, List.any_eq_true]
    refine exists_congr fun ban => and_congr_right fun hb => ?_
    rw [List.map_congr_left fun step h => same step (.inr (.inr ⟨ban, hb, h⟩))]

def Scene.allows (scene : Scene) (square : Square) : Bool :=
  !scene.banned && match square with
    | .covered => scene.mine || !scene.clues.isEmpty
    | .flag => scene.mine
    | .clue n => !scene.mine && scene.clues.contains n

/-- The square that hides nothing. -/
def Scene.exposed (scene : Scene) : Square := bif scene.mine then .flag else .clue (scene.clues.headD 0)

theorem Scene.exposed_ne_covered (scene : Scene) : scene.exposed ≠ .covered := by
  cases h : scene.mine <;> simp [exposed, h]

/-- The scene at a cell of a board of this size. Mines off the board do not count. -/
def Rule.scene (rule : Rule) (width height : Nat) (mines : Cell → Bool) (c : Cell) : Scene :=
  (rule.kind c).scene fun step => bif within width height (c + step) then some (mines (c + step)) else none

theorem Rule.scene_eq {rule : Rule} {p : Position} {mines : Cell → Bool}
    (onBoard : ∀ c, mines c = true → c ∈ p.cells) (c : Cell) :
    rule.scene p.width p.height mines c = ⟨mines c, rule.clues mines c, (rule.kind c).bans.any fun ban =>
      ban.forbids (ban.steps.map fun step =>
        if c + step ∈ p.cells then some (mines (c + step)) else none)⟩ := by
  have view : ∀ c, (bif within p.width p.height c then some (mines c) else none) =
      if c ∈ p.cells then some (mines c) else none := fun c => by
    simp [Position.cells, ← within_iff]
  have mine : ∀ c, (if c ∈ p.cells then some (mines c) else none).getD false = mines c := by grind
  simp only [Rule.scene, Kind.scene, Rule.clues, view, mine, Cell.add_here]

theorem isLayout_of_scenes {rule : Rule} {p : Position} {mines : Cell → Bool}
    (onBoard : ∀ c, mines c = true → c ∈ p.cells)
    (allowed : ∀ c ∈ p.cells, (rule.scene p.width p.height mines c).allows (p.square c) = true)
    (counter : ∀ total, p.counter = some total → p.cells.countP mines = total) : IsLayout rule p mines := by
  simp only [Rule.scene_eq onBoard, Scene.allows, Bool.and_eq_true] at allowed
  refine ⟨onBoard, fun c hc flag => ?_, fun c hc n clue => ?_, fun c hc safe => ?_, fun c hc => ?_, counter⟩
  · simpa [flag] using (allowed c hc).2
  · simpa [clue] using (allowed c hc).2
  · have := (allowed c hc).2
    intro empty
    cases h : p.square c <;> simp [h, safe, empty] at this
  · simpa using (allowed c hc).1

end Minesweeper
