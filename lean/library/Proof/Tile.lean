import Proof.Scene
import Proof.Search

/-! Tiles as data, and the finite checks that they must pass. Any part of the data may be wrong without
harm, for then a check fails. -/

namespace Minesweeper

/-- One layout of a tile: the levels of its wires, and a bit for each cell of its picture. -/
structure Case where
  levels : Sides
  mines : Nat
deriving DecidableEq

/-- The sides of a peek's two wires, and for each level of the guard the cell that is then safe. -/
structure Peek where
  guard : Cell
  shown : Cell
  telling : Bool → Cell

structure Tile where
  ports : Sides
  /-- A byte for each cell of the picture: see `Square.ofByte`. -/
  picture : Nat
  cases : List Case
  peek : Option Peek
  /-- The covered cells in the order of the search for cases, with the cells whose rules to test. -/
  order : Order Cell

/-- What the tiles of a set share. A picture is the tile's own cells and a *halo* round them. -/
structure Frame extends Tiling where
  rule : Rule
  /-- The flags of a board without wires, as ones. -/
  background : Pattern
  /-- The sides of a board are multiples of this. -/
  unit : Nat
  box : Box
  /-- Which cells of the box are in a picture. -/
  shape : Nat
  /-- The halo's squares, on a side without and with a port. -/
  around : (port : Bool) → Nat
  /-- The halo's mines. -/
  beyond : (port level : Bool) → Nat
  blank : Tile

def Square.ofByte (byte : Nat) : Square :=
  bif byte.beq 0xFF then .flag else bif byte.beq 0xFE then .covered else .clue byte

/-- In a halo, this stands for any open cell. -/
def unused : Nat := 0xFD

/-- A picture's square, and what a board may have in its place. -/
def Square.StandsFor : Square → Square → Prop
  | .clue n, .clue m => n = m ∨ n = unused
  | a, b => a = b

instance (a b : Square) : Decidable (a.StandsFor b) := by
  unfold Square.StandsFor; split <;> infer_instance

/-- The step leads to one of the nine slots round a tile. -/
abbrev Near (step : Cell) : Prop := -1 ≤ step.x ∧ step.x ≤ 1 ∧ -1 ≤ step.y ∧ step.y ≤ 1

/-- The case with these levels, if there is one. -/
def Tile.caseFor (tile : Tile) (levels : Sides) : Case :=
  (tile.cases.find? (·.levels = levels)).getD ⟨levels, 0⟩

def Tile.firstCase (tile : Tile) : Case := tile.cases.headD ⟨.none, 0⟩

def Tile.rows (tile : Tile) : List Sides := tile.cases.map (·.levels)

theorem Tile.caseFor_spec {tile : Tile} {levels : Sides} (row : levels ∈ tile.rows) :
    tile.caseFor levels ∈ tile.cases ∧ (tile.caseFor levels).levels = levels := by
  unfold caseFor
  cases h : tile.cases.find? (·.levels = levels) with
  | none => simp_all [rows]; grind
  | some case => exact ⟨List.mem_of_find?_eq_some h, by simpa using List.find?_some h⟩

namespace Frame

variable (F : Frame)

def square (picture : Nat) (q : Cell) : Square := .ofByte (F.box.byte picture q)

def pictured (q : Cell) : Bool := F.box.has q && F.box.bit F.shape q

def halo : List Cell := F.box.cells.filter fun q => F.pictured q && F.slot q != here

def flagged (c : Cell) : Bool := F.background.at c == 1

def mine (case : Case) (q : Cell) : Bool := F.box.bit case.mines q

def scene (case : Case) (q : Cell) : Scene := (F.rule.kind q).scene fun step => some (F.mine case (q + step))

/-- The scene on a small board of background alone, which has every way for a rim to cut it. -/
def rimScene (c : Cell) : Scene := F.rule.scene (3 * F.unit) (3 * F.unit) F.flagged c

/-! ### The frame -/

def Periodic : Prop :=
  ∀ step ∈ ([⟨F.width, 0⟩, ⟨F.shear, F.height⟩, ⟨F.unit, 0⟩, ⟨0, F.unit⟩] : List Cell),
    F.rule.pattern.KeptBy step ∧ F.background.KeptBy step
deriving Decidable

/-- A picture holds all that its tile's cells read, and reaches only the eight tiles round it. -/
def Collared : Prop :=
  (∀ q ∈ F.own, ∀ step ∈ (F.rule.kind q).reads, F.pictured (q + step) = true) ∧
  ∀ q ∈ F.halo, Near (F.slot q)
deriving Decidable

def RimObeys : Prop := 0 < F.unit ∧ ∀ c ∈ rectangle (3 * F.unit) (3 * F.unit),
  (∀ step ∈ (F.rule.kind c).reads, step.x.natAbs ≤ F.unit ∧ step.y.natAbs ≤ F.unit) ∧
  (F.rimScene c).allows (F.rimScene c).exposed = true
deriving Decidable

def BlankIsBackground : Prop :=
  F.blank.ports = .none ∧ (∀ q ∈ F.own, F.square F.blank.picture q ≠ .covered) ∧
  ∀ case ∈ F.blank.cases, ∀ q ∈ F.box.cells, F.pictured q = true → F.mine case q = F.flagged q
deriving Decidable

def Valid : Prop := F.Proper ∧ F.Periodic ∧ F.Collared ∧ F.RimObeys ∧ F.BlankIsBackground
deriving Decidable

/-! ### Soundness of a tile -/

variable (tile : Tile)

/-- The tile has the common halo, and is what the halos of the tiles round it take it for. -/
def Matches : Prop := ∀ q ∈ F.halo,
  F.square tile.picture q = F.square (F.around (tile.ports.at (F.slot q))) q ∧
  (F.square (F.around (tile.ports.at (-F.slot q))) q).StandsFor (F.square tile.picture (F.twin q))
deriving Decidable

/-- The same holds of the mines of a case, and only its ports have levels. -/
def CaseMatches (case : Case) : Prop :=
  (∀ side ∈ [east, south, -east, -south], tile.ports.at side = false → case.levels.at side = false) ∧
  ∀ q ∈ F.halo,
    F.mine case q = F.box.bit (F.beyond (tile.ports.at (F.slot q)) (case.levels.at (F.slot q))) q ∧
    F.mine case (F.twin q) = F.box.bit (F.beyond (tile.ports.at (-F.slot q)) (case.levels.at (-F.slot q))) q

/-- The halo's cells by their slots. -/
def sectors : List (Cell × List Cell) := (F.halo.map F.slot).eraseDups.map fun s => (s, F.halo.filter (F.slot · == s))

instance (case : Case) : Decidable (F.CaseMatches tile case) :=
  decidable_of_iff ((∀ side ∈ [east, south, -east, -south], tile.ports.at side = false → case.levels.at side = false) ∧
    F.sectors.all fun (s, cells) => cells.all fun q =>
      equal (F.mine case q) (F.box.bit (F.beyond (tile.ports.at s) (case.levels.at s)) q) &&
      equal (F.mine case (F.twin q)) (F.box.bit (F.beyond (tile.ports.at (-s)) (case.levels.at (-s))) q)) <|
    and_congr_right fun _ => by
      simp only [sectors, List.all_eq_true, List.forall_mem_map, List.mem_eraseDups, List.mem_filter, beq_iff_eq,
        Bool.and_eq_true, equal_iff]
      exact ⟨fun h q halo => h q halo q ⟨halo, rfl⟩, fun h _ _ q ⟨halo, slot⟩ => slot ▸ h q halo⟩

/-- Each own cell's scene and square pass a test. Cells that look alike are tested once. -/
def everyScene (test : Scene → Square → Bool) (case : Case) : Bool := F.own.all fun q =>
  byValue (F.rule.pattern.at q) fun kind =>
  byValue (F.box.window (F.rule.kinds kind).reads case.mines q) fun window =>
  byValue (F.box.byte tile.picture q) fun byte =>
    test ((F.rule.kinds kind).scene fun step => some (bit window (F.box.spot (F.rule.kinds kind).reads step)))
      (.ofByte byte)

/-- The case obeys the rule and the clues at the tile's own cells. -/
abbrev obeys (case : Case) : Bool := F.everyScene tile Scene.allows case

def covered : List Cell := F.own.filter fun q => (F.box.byte tile.picture q).beq 0xFE

/-- Whether a cell is a mine, if the picture or the search so far says. -/
def decided (known : Known) (q : Cell) : Option Bool :=
  bif F.pictured q then
    match F.square tile.picture q with
    | .flag => some true
    | .clue _ => some false
    | .covered => bif known.is (F.box.index q) true then some true
        else bif known.is (F.box.index q) false then some false else none
  else none

/-- What the search has decided at these steps from a cell, if it has decided them all. -/
def window (known : Known) (q : Cell) : List Cell → Option (List Bool)
  | [] => some []
  | step :: steps => (F.decided tile known (q + step)).bind fun mine => (window known q steps).map (mine :: ·)

def misleads (square : Square) (clues : List Nat) : Bool :=
  clues.isEmpty || match square with
    | .clue n => n != unused && !clues.contains n
    | _ => false

/-- The cell's clue or one of its bans is broken. -/
def broken (known : Known) (q : Cell) : Bool :=
  F.decided tile known q == some false && (F.window tile known q (F.rule.kind q).sees).any (fun mines =>
    misleads (F.square tile.picture q) ((F.rule.kind q).clues mines)) ||
  F.box.has q && (F.rule.kind q).bans.any fun ban =>
    (F.window tile known q ban.steps).any fun mines => ban.forbids (mines.map some)

/-- The cells beyond a port that depend on its level. -/
def wireCells (side : Cell) : List Cell :=
  F.halo.filter fun q => F.slot q == side && F.box.bit (F.beyond true true) q != F.box.bit (F.beyond true false) q

/-- The tile is in a case, and a cell of the wire beyond its east and south ports agrees with that. -/
def accepted (known : Known) : Bool :=
  tile.cases.any fun case =>
    (F.covered tile).all (fun q => known.is (F.box.index q) (F.mine case q)) &&
    [east, south].all fun side => !tile.ports.at side || (F.wireCells side).any fun q =>
      F.decided tile known q == some (F.mine case q)

/-- The hypotheses of the composition lemma. -/
def Sound : Prop :=
  tile.cases ≠ [] ∧ F.Matches tile ∧
  (∀ case ∈ tile.cases, F.CaseMatches tile case ∧ F.obeys tile case = true) ∧
  search (F.broken tile) (F.accepted tile) tile.order ⟨0, 0⟩ = true
deriving Decidable

/-! ### Properties of a tile -/

/-- Each row has one case, and cases differ in the tile's own cells. -/
def Parsimonious : Prop := ∀ a ∈ tile.cases, tile.caseFor a.levels = a ∧
  ∀ b ∈ tile.cases, a = b ∨ ∃ q ∈ F.covered tile, F.mine a q ≠ F.mine b q
deriving Decidable

def Balanced : Prop :=
  ∀ case ∈ tile.cases, F.own.countP (F.mine case) = F.own.countP (F.mine tile.firstCase)
deriving Decidable

/-- A covered cell has the same clues wherever it is safe, unless it tells of a peek's shown wire. -/
def Silent : Prop := ∀ q ∈ F.covered tile,
  ∀ a ∈ tile.cases, F.mine a q = false → ∀ b ∈ tile.cases, F.mine b q = false →
    (F.scene a q).clues = (F.scene b q).clues ∨
    ∃ peek ∈ tile.peek, a.levels.at peek.shown ≠ b.levels.at peek.shown ∧ ∃ level, q = peek.telling level
deriving Decidable

/-- A telling cell is safe at just one level of the guard, and its clue then gives the shown wire. -/
def Tells (peek : Peek) (level : Bool) : Prop :=
  peek.telling level ∈ F.own ∧ F.square tile.picture (peek.telling level) = .covered ∧
  ∀ a ∈ tile.cases, (F.mine a (peek.telling level) = false ↔ a.levels.at peek.guard = level) ∧
    ∀ b ∈ tile.cases, a.levels.at peek.guard = level → b.levels.at peek.guard = level →
      ∀ n ∈ (F.scene a (peek.telling level)).clues, n ∈ (F.scene b (peek.telling level)).clues →
        a.levels.at peek.shown = b.levels.at peek.shown
deriving Decidable

def Discreet : Prop := F.Silent tile ∧ ∀ peek ∈ tile.peek, ∀ level, F.Tells tile peek level
deriving Decidable

/-! ### What the check of the frame gives -/

variable {F}

theorem Valid.proper (valid : F.Valid) : F.Proper := valid.1

theorem Valid.reads (valid : F.Valid) {q step : Cell} (own : q ∈ F.own)
    (read : step ∈ (F.rule.kind q).reads) : F.pictured (q + step) = true := valid.2.2.1.1 q own step read

theorem Valid.pictured (valid : F.Valid) {q : Cell} (own : q ∈ F.own) : F.pictured q = true := by
  simpa using valid.reads own List.mem_cons_self

theorem has_of_pictured {q : Cell} (pictured : F.pictured q = true) : F.box.has q = true :=
  (Bool.and_eq_true_iff.mp pictured).1

theorem Valid.everyScene (valid : F.Valid) {tile : Tile} {test : Scene → Square → Bool} {case : Case}
    (passed : F.everyScene tile test case = true) (q : Cell) (own : q ∈ F.own) :
    test (F.scene case q) (F.square tile.picture q) = true := by
  have := List.all_eq_true.mp passed q own
  simp only [byValue_eq] at this
  rw [← this]
  exact congrArg (test · _) (Kind.scene_congr fun step read => congrArg some
    (Box.bit_window _ read (has_of_pictured (valid.pictured own)) (has_of_pictured (valid.reads own read))).symm)

theorem mem_covered {tile : Tile} {q : Cell} : q ∈ F.covered tile ↔ q ∈ F.own ∧ F.square tile.picture q = .covered := by
  simp only [covered, square, Square.ofByte, List.mem_filter, Nat.beq_eq, cond_eq_ite]; grind

theorem Valid.own_or_halo (valid : F.Valid) {q : Cell} (pictured : F.pictured q = true) :
    q ∈ F.own ∨ q ∈ F.halo := by
  simp [Tiling.mem_own valid.proper, halo, Box.mem_cells (has_of_pictured pictured), pictured,
    Decidable.em]

theorem Valid.near (valid : F.Valid) {q : Cell} (halo : q ∈ F.halo) : Near (F.slot q) := valid.2.2.1.2 q halo

theorem Valid.rim (valid : F.Valid) : F.RimObeys := valid.2.2.2.1

theorem Valid.blank (valid : F.Valid) : F.BlankIsBackground := valid.2.2.2.2

/-- What a translation must keep. -/
def ground (F : Frame) (c : Cell) : Kind × Bool := (F.rule.kind c, F.flagged c)

theorem Valid.keeps (valid : F.Valid) :
    (∀ s, Keeps F.ground (F.origin s)) ∧ ∀ i j : Int, Keeps F.ground ⟨i * F.unit, j * F.unit⟩ := by
  have each := fun step h => show Keeps F.ground step from fun c => by
    have ⟨rule, background⟩ := valid.2.1 step h
    simp only [ground, Rule.kind, flagged, rule.keeps c, background.keeps c]
  constructor
  · intro s
    have := ((each ⟨F.width, 0⟩ (by simp)).times s.x).add ((each ⟨F.shear, F.height⟩ (by simp)).times s.y)
    rwa [show (_ + _ : Cell) = F.origin s by ext <;> simp [Tiling.origin]] at this
  · intro i j
    have := ((each ⟨F.unit, 0⟩ (by simp)).times i).add ((each ⟨0, F.unit⟩ (by simp)).times j)
    rwa [show (_ + _ : Cell) = ⟨i * F.unit, j * F.unit⟩ by ext <;> simp] at this

/-- Along one axis, each cell of a large board has a like cell on the small one. -/
private theorem like_cell {unit times : Nat} {x : Int} (large : 3 ≤ times) (low : 0 ≤ x)
    (high : x < (times * unit : Nat)) (positive : 0 < unit) :
    ∃ i like : Int, x = i * unit + like ∧ 0 ≤ like ∧ like < 3 * unit ∧ ∀ d : Int, d.natAbs ≤ unit →
      (0 ≤ x + d ∧ x + d < (times * unit : Nat) ↔ 0 ≤ like + d ∧ like + d < 3 * unit) := by
  have := Nat.mul_le_mul_right unit large
  by_cases first : x < unit
  · exact ⟨0, x, by omega, low, by omega, by omega⟩
  by_cases last : (times * unit : Nat) ≤ x + unit
  · exact ⟨times - 3, x + 3 * unit - (times * unit : Nat), by grind, by omega, by omega, by omega⟩
  have := Int.emod_nonneg x (b := unit) (by omega)
  have := Int.emod_lt_of_pos x (b := unit) (by omega)
  refine ⟨x / unit - 1, x % unit + unit, ?_, by omega, by omega, by omega⟩
  have := Int.ediv_mul_add_emod x unit
  rw [Int.sub_mul]; omega

/-- The small board of background stands for all larger ones. -/
theorem Valid.like_rim (valid : F.Valid) {a b : Nat} (wide : 3 ≤ a) (high : 3 ≤ b) {c : Cell}
    (onBoard : c ∈ rectangle (a * F.unit) (b * F.unit)) : ∃ like ∈ rectangle (3 * F.unit) (3 * F.unit),
      F.rule.scene (a * F.unit) (b * F.unit) F.flagged c = F.rimScene like := by
  have ⟨positive, rim⟩ := valid.rim
  have ⟨left, right, top, bottom⟩ := mem_rectangle.mp onBoard
  obtain ⟨i, x, hx, _, _, alongX⟩ := like_cell wide left right positive
  obtain ⟨j, y, hy, _, _, alongY⟩ := like_cell high top bottom positive
  have small : ⟨x, y⟩ ∈ rectangle (3 * F.unit) (3 * F.unit) := mem_rectangle.mpr (by dsimp only; omega)
  have moved : c = ⟨i * F.unit, j * F.unit⟩ + ⟨x, y⟩ := Cell.ext hx hy
  have same := fun c => Prod.ext_iff.mp (valid.keeps.2 i j c)
  simp only [ground] at same
  refine ⟨⟨x, y⟩, small, ?_⟩
  rw [rimScene, Rule.scene, Rule.scene, show F.rule.kind c = F.rule.kind ⟨x, y⟩ by rw [moved, (same _).1]]
  refine Kind.scene_congr fun step read => ?_
  have short := (rim _ small).1 step read
  have := alongX _ short.1
  have := alongY _ short.2
  congr 1
  · simp only [within, decide_eq_decide, Cell.add_x, Cell.add_y]; omega
  · rw [moved, Cell.add_assoc, (same _).2]

end Frame

end Minesweeper
