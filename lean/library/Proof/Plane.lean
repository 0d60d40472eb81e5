import Proof.Counting
import Proof.Kernel

/-! The geometry of the plane: boxes, tilings, periodic patterns and the four sides of a tile. -/

namespace Minesweeper

instance : Sub Cell := ⟨fun a b => ⟨a.x - b.x, a.y - b.y⟩⟩
instance : Neg Cell := ⟨fun a => ⟨-a.x, -a.y⟩⟩

abbrev here : Cell := ⟨0, 0⟩
abbrev east : Cell := ⟨1, 0⟩
abbrev south : Cell := ⟨0, 1⟩

namespace Cell

@[simp] theorem add_x (a b : Cell) : (a + b).x = a.x + b.x := rfl
@[simp] theorem add_y (a b : Cell) : (a + b).y = a.y + b.y := rfl
@[simp] theorem sub_x (a b : Cell) : (a - b).x = a.x - b.x := rfl
@[simp] theorem sub_y (a b : Cell) : (a - b).y = a.y - b.y := rfl
@[simp] theorem neg_x (a : Cell) : (-a).x = -a.x := rfl
@[simp] theorem neg_y (a : Cell) : (-a).y = -a.y := rfl
@[simp] theorem add_here (a : Cell) : a + here = a := by ext <;> simp

theorem add_assoc (a b c : Cell) : a + b + c = a + (b + c) := by ext <;> simp <;> omega

end Cell

theorem mem_rectangle {width height : Nat} {c : Cell} :
    c ∈ rectangle width height ↔ 0 ≤ c.x ∧ c.x < width ∧ 0 ≤ c.y ∧ c.y < height := by
  simp only [rectangle, List.mem_flatMap, List.mem_map, List.mem_range, Cell.ext_iff]
  exact ⟨by rintro ⟨y, _, x, _, _, _⟩; omega, fun _ => ⟨c.y.toNat, by omega, c.x.toNat, by omega⟩⟩

/-- Membership of a rectangle, without going through its cells. -/
def within (width height : Nat) (c : Cell) : Bool := 0 ≤ c.x ∧ c.x < width ∧ 0 ≤ c.y ∧ c.y < height

theorem within_iff {width height : Nat} {c : Cell} :
    within width height c = true ↔ c ∈ rectangle width height := by
  simp [within, mem_rectangle]

theorem nodup_rectangle (width height : Nat) : (rectangle width height).Nodup := by
  refine List.pairwise_flatMap.mpr ⟨fun y _ => nodup_map List.nodup_range ?_, List.nodup_range.imp ?_⟩
  · simp only [Cell.mk.injEq]; omega
  · simp only [List.mem_map]
    rintro y y' ne _ ⟨x, _, rfl⟩ _ ⟨x', _, rfl⟩
    simp only [ne_eq, Cell.mk.injEq]; omega

/-- A rectangle whose cells are numbered, so that one number can hold a bit or a byte for each. -/
structure Box where
  first : Cell
  columns : Nat
  rows : Nat

namespace Box

variable (box : Box)

def last : Cell := ⟨box.first.x + box.columns - 1, box.first.y + box.rows - 1⟩

def has (c : Cell) : Bool := within box.columns box.rows (c - box.first)

def cells : List Cell := (rectangle box.columns box.rows).map (box.first + ·)

/-- The last cell has the index 0, so that a numeral's digits are in reading order. -/
def index (c : Cell) : Nat := (box.last.y - c.y).toNat * box.columns + (box.last.x - c.x).toNat

def cellAt (i : Nat) : Cell := ⟨box.last.x - (i % box.columns : Nat), box.last.y - (i / box.columns : Nat)⟩

def bit (bits : Nat) (c : Cell) : Bool := Minesweeper.bit bits (box.index c)

def byte (bytes : Nat) (c : Cell) : Nat := Nat.mod (Nat.shiftRight bytes (8 * box.index c)) 256

/-- What a step takes from a cell's index. -/
def stride (step : Cell) : Int := step.y * box.columns + step.x

/-- A byte for each cell, from a numeral for each row. -/
def pack (rows : List Nat) : Nat := rows.foldl (fun bytes row => bytes <<< (8 * box.columns) + row) 0

variable {box} {c : Cell}

theorem has_iff : box.has c = true ↔
    box.first.x ≤ c.x ∧ c.x ≤ box.last.x ∧ box.first.y ≤ c.y ∧ c.y ≤ box.last.y := by
  simp only [has, within_iff, mem_rectangle, last, Cell.sub_x, Cell.sub_y]; omega

theorem mem_cells (h : box.has c = true) : c ∈ box.cells :=
  List.mem_map.mpr ⟨c - box.first, within_iff.mp h, by ext <;> simp <;> omega⟩

theorem cellAt_index (h : box.has c = true) : box.cellAt (box.index c) = c := by
  rw [has_iff] at h
  have small : (box.last.x - c.x).toNat < box.columns := by simp only [last] at *; omega
  rw [cellAt, index, Nat.mul_add_mod_of_lt small, Nat.mul_comm, Nat.mul_add_div (by omega),
    Nat.div_eq_of_lt small]
  ext <;> dsimp only <;> omega

theorem index_add {step : Cell} (start : box.has c = true) (finish : box.has (c + step) = true) :
    box.index (c + step) + box.stride step = box.index c := by
  rw [has_iff] at start finish
  simp only [index, stride, Int.natCast_add, Int.natCast_mul]
  rw [Int.toNat_of_nonneg (by omega), Int.toNat_of_nonneg (by omega), Int.toNat_of_nonneg (by omega),
    Int.toNat_of_nonneg (by omega)]
  simp only [Cell.add_x, Cell.add_y]; grind

/-- The place of a step's bit in a `window` of these steps. -/
def spot (box : Box) (steps : List Cell) (step : Cell) : Nat :=
  (((steps.map fun step => (box.stride step).toNat).sum : Nat) - box.stride step).toNat

def mask (box : Box) (steps all : List Cell) : Nat := steps.foldr (fun step mask => mask ||| 2 ^ box.spot all step) 0

/-- The bits at some steps from a cell, as a number that is the same wherever those bits are. -/
def window (box : Box) (steps : List Cell) (bits : Nat) (c : Cell) : Nat :=
  Nat.land (Nat.shiftRight (Nat.shiftLeft bits (steps.map fun step => (box.stride step).toNat).sum) (box.index c))
    (box.mask steps steps)

theorem bit_window {steps : List Cell} {step : Cell} (bits : Nat) (mem : step ∈ steps) (start : box.has c = true)
    (finish : box.has (c + step) = true) :
    Minesweeper.bit (box.window steps bits c) (box.spot steps step) = box.bit bits (c + step) := by
  have masked : ∀ all, (box.mask steps all).testBit (box.spot all step) = true := fun all => by
    induction mem <;> simp_all [mask]
  have reach : (box.stride step).toNat ≤ (steps.map fun step => (box.stride step).toNat).sum := by
    clear masked; induction mem <;> simp only [List.map_cons, List.sum_cons] <;> omega
  have := index_add start finish
  rw [bit, bit_eq, bit_eq]
  show ((bits <<< _) >>> _ &&& _).testBit _ = _
  rw [Nat.testBit_and, masked, Bool.and_true, Nat.testBit_shiftRight, Nat.testBit_shiftLeft, spot,
    decide_eq_true (by omega), Bool.true_and]
  congr 1; omega

end Box

/-- The translations `(width, 0)` and `(shear, height)` cut the plane into tiles. A *slot* is a tile's
column and row. -/
structure Tiling where
  width : Nat
  height : Nat
  shear : Int

namespace Tiling

variable (t : Tiling)

def origin (s : Cell) : Cell := ⟨s.x * t.width + s.y * t.shear, s.y * t.height⟩

def slot (c : Cell) : Cell := ⟨(c.x - t.shear * c.y / t.height) / t.width, c.y / t.height⟩

/-- The same cell of the tile at the origin. -/
def twin (c : Cell) : Cell := c - t.origin (t.slot c)

/-- The cells of the tile at the origin. -/
def own : List Cell := (rectangle t.width t.height).map fun c => ⟨c.x + t.shear * c.y / t.height, c.y⟩

abbrev Proper : Prop := 0 < t.width ∧ 0 < t.height

theorem origin_add (a b : Cell) : t.origin (a + b) = t.origin a + t.origin b := by
  ext <;> simp [origin] <;> grind

theorem origin_add_twin (c : Cell) : t.origin (t.slot c) + t.twin c = c := by
  ext <;> simp [twin] <;> omega

theorem nodup_own : t.own.Nodup :=
  nodup_map (nodup_rectangle ..) fun a _ b _ same => by
    simp only [Cell.ext_iff] at *; grind

variable {t}

theorem slot_origin_add (proper : t.Proper) (s c : Cell) : t.slot (t.origin s + c) = s + t.slot c := by
  have indent : t.shear * (s.y * t.height + c.y) / t.height = t.shear * c.y / t.height + s.y * t.shear := by
    rw [← Int.add_mul_ediv_right _ _ (by omega)]; congr 1; grind
  ext <;> simp only [slot, origin, Cell.add_x, Cell.add_y, indent]
  · rw [Int.add_comm s.x, ← Int.add_mul_ediv_right _ s.x (by omega)]; congr 1; omega
  · rw [Int.add_comm, Int.add_mul_ediv_right _ _ (by omega), Int.add_comm]

theorem mem_own (proper : t.Proper) {c : Cell} : c ∈ t.own ↔ t.slot c = here := by
  have zero : ∀ a b : Int, 0 < b → (a / b = 0 ↔ 0 ≤ a ∧ a < b) := fun a b h => by
    rw [Int.ediv_eq_iff_of_pos h]; omega
  simp only [own, slot, List.mem_map, mem_rectangle, Cell.mk.injEq, zero _ t.width (by omega),
    zero _ t.height (by omega)]
  constructor
  · rintro ⟨a, _, rfl⟩; dsimp only; omega
  · exact fun _ => ⟨⟨c.x - t.shear * c.y / t.height, c.y⟩, by dsimp only; omega, by simp⟩

theorem twin_mem_own (proper : t.Proper) (c : Cell) : t.twin c ∈ t.own := by
  have := slot_origin_add proper (t.slot c) (t.twin c)
  rw [origin_add_twin] at this
  simp only [mem_own proper, Cell.ext_iff, Cell.add_x, Cell.add_y] at *; omega

theorem locate (proper : t.Proper) (s : Cell) {q : Cell} (own : q ∈ t.own) :
    t.slot (t.origin s + q) = s ∧ t.twin (t.origin s + q) = q := by
  have : t.slot (t.origin s + q) = s := by simp [slot_origin_add proper, (mem_own proper).mp own]
  exact ⟨this, by rw [twin, this]; ext <;> simp <;> omega⟩

end Tiling

/-- A translation leaves a function on the plane as it is. -/
def Keeps {α : Type} (f : Cell → α) (step : Cell) : Prop := ∀ c, f (step + c) = f c

theorem Keeps.add {α : Type} {f : Cell → α} {a b : Cell} (ha : Keeps f a) (hb : Keeps f b) :
    Keeps f (a + b) := fun c => by rw [Cell.add_assoc, ha, hb]

theorem Keeps.times {α : Type} {f : Cell → α} {step : Cell} (keeps : Keeps f step) (n : Int) :
    Keeps f ⟨n * step.x, n * step.y⟩ := by
  have forwards : ∀ n : Nat, Keeps f ⟨n * step.x, n * step.y⟩ := by
    intro n c
    induction n with
    | zero => congr 1; ext <;> simp
    | succ n ih => rw [← ih, ← keeps (⟨n * step.x, n * step.y⟩ + c)]; congr 1; ext <;> simp <;> grind
  rcases Int.eq_nat_or_neg n with ⟨n, rfl | rfl⟩
  · exact forwards n
  · intro c; rw [← forwards n]; congr 1; ext <;> simp <;> grind

/-- The translation keeps one period of the pattern. -/
def Pattern.KeptBy (p : Pattern) (step : Cell) : Prop :=
  0 < p.columns ∧ 0 < p.rows ∧ ∀ c ∈ rectangle p.columns p.rows, p.at (step + c) = p.at c
deriving Decidable

theorem Pattern.KeptBy.keeps {p : Pattern} {step : Cell} (kept : p.KeptBy step) : Keeps p.at step := by
  intro c
  obtain ⟨_, _, period⟩ := kept
  simpa [Pattern.at] using period ⟨c.x % p.columns, c.y % p.rows⟩ (mem_rectangle.mpr
    ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega),
      Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega)⟩)

/-- A bit for each side of a tile: whether it is a port, or the level of the wire there. -/
@[ext] structure Sides where
  west : Bool
  east : Bool
  north : Bool
  south : Bool

def Sides.code (s : Sides) : Nat := 8 * s.west.toNat + 4 * s.east.toNat + 2 * s.north.toNat + s.south.toNat

def Sides.ofCode (code : Nat) : Sides := ⟨bit code 3, bit code 2, bit code 1, bit code 0⟩

theorem Sides.ofCode_code : ∀ s : Sides, ofCode s.code = s := by
  rintro ⟨_ | _, _ | _, _ | _, _ | _⟩ <;> rfl

theorem Sides.code_inj {a b : Sides} : Nat.beq a.code b.code = true ↔ a = b :=
  ⟨fun h => by rw [← a.ofCode_code, Nat.eq_of_beq_eq_true h, b.ofCode_code], fun h => h ▸ Nat.beq_refl _⟩

instance : DecidableEq Sides := fun _ _ => decidable_of_iff _ Sides.code_inj

def Sides.none : Sides := ⟨false, false, false, false⟩

/-- The bit of the side that faces the slot at this step. No side faces a diagonal one. -/
def Sides.at (sides : Sides) (step : Cell) : Bool :=
  if step = ⟨-1, 0⟩ then sides.west else if step = ⟨1, 0⟩ then sides.east
  else if step = ⟨0, -1⟩ then sides.north else if step = ⟨0, 1⟩ then sides.south else false

/-- Sides that face each other have the same bit. -/
def Agree (sides : Cell → Sides) : Prop :=
  ∀ s, (sides s).east = (sides (s + east)).west ∧ (sides s).south = (sides (s + south)).north

theorem Agree.at {sides : Cell → Sides} (agree : Agree sides) (s step : Cell) :
    (sides (s + step)).at (-step) = (sides s).at step := by
  have forwards := agree s
  have backwards := agree (s + step)
  have left : s + ⟨-1, 0⟩ + east = s := by ext <;> simp; omega
  have up : s + ⟨0, -1⟩ + south = s := by ext <;> simp; omega
  have opposite : ∀ x y, -step = ⟨x, y⟩ ↔ step = ⟨-x, -y⟩ := by
    simp only [Cell.ext_iff, Cell.neg_x, Cell.neg_y]; omega
  simp only [Sides.at, opposite]
  by_cases h : step = ⟨-1, 0⟩ ∨ step = ⟨1, 0⟩ ∨ step = ⟨0, -1⟩ ∨ step = ⟨0, 1⟩
  · rcases h with rfl | rfl | rfl | rfl <;> simp_all
  · simp_all

end Minesweeper
