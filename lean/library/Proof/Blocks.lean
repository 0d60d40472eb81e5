import Proof.Matrix
import Proof.Tile

/-! Each entry of the matrix is a *block*: a rectangle of tiles that acts as one. -/

namespace Minesweeper

structure Block where
  /-- A byte for each slot: the number of its tile, or 0 for a blank. -/
  table : Nat
  /-- For each row of the entry, a byte for each slot with the levels of its wires. -/
  states : List (Sides × Nat)
  /-- The edges in the order of the search for wirings, with the slots whose tiles to test. -/
  order : Order Cell

structure TileSet where
  frame : Frame
  tiles : List Tile
  /-- All blocks have this size, and their ports in the row and column of one slot. -/
  columns : Nat
  rows : Nat
  axis : Cell
  block : Entry → Block
  /-- Whether the boards have a mine counter. -/
  counted : Bool

def Entry.rows (e : Entry) : List Sides :=
  ((allInputs 4).map fun bits => ⟨bits[0]!, bits[1]!, bits[2]!, bits[3]!⟩).filter (e.Allows ·)

theorem Entry.mem_rows {e : Entry} {s : Sides} : s ∈ e.rows ↔ e.Allows s := by
  rw [rows, List.mem_filter, decide_eq_true_eq, and_iff_right_iff_imp]
  exact fun _ => List.mem_map.mpr ⟨[s.west, s.east, s.north, s.south], mem_allInputs.mpr rfl, rfl⟩

namespace TileSet

variable (T : TileSet)

def slots : List Cell := rectangle T.columns T.rows

def box : Box := ⟨here, T.columns, T.rows⟩

def tile (number : Nat) : Tile := (T.frame.blank :: T.tiles).getD number T.frame.blank

def number (e : Entry) (q : Cell) : Nat := T.box.byte (if e = .blank then 0 else (T.block e).table) q

def tileAt (e : Entry) (q : Cell) : Tile := T.tile (T.number e q)

def code (e : Entry) (outer : Sides) (q : Cell) : Nat := T.box.byte (((T.block e).states.lookup outer).getD 0) q

def state (e : Entry) (outer : Sides) (q : Cell) : Sides := .ofCode (T.code e outer q)

/-- The slots of a block agree with each other, and its border is bare but for the four outer bits. -/
def Bordered (inner : Cell → Sides) (outer : Sides) : Prop := ∀ q ∈ T.slots,
  (q.x = 0 → (inner q).west = (outer.west && q.y == T.axis.y)) ∧
  (q.y = 0 → (inner q).north = (outer.north && q.x == T.axis.x)) ∧
  (inner q).east = (if q.x + 1 < T.columns then (inner (q + east)).west else outer.east && q.y == T.axis.y) ∧
  (inner q).south = (if q.y + 1 < T.rows then (inner (q + south)).north else outer.south && q.x == T.axis.x)

instance (inner : Cell → Sides) (outer : Sides) : Decidable (T.Bordered inner outer) :=
  decidable_of_iff (
    (T.slots.filter (·.x = 0)).all (fun q => equal (inner q).west (outer.west && q.y == T.axis.y)) &&
    (T.slots.filter (·.y = 0)).all (fun q => equal (inner q).north (outer.north && q.x == T.axis.x)) &&
    T.slots.all fun q =>
      equal (inner q).east (bif q.x + 1 < T.columns then (inner (q + east)).west else outer.east && q.y == T.axis.y) &&
      equal (inner q).south (bif q.y + 1 < T.rows then (inner (q + south)).north else outer.south && q.x == T.axis.x)) <|
    by simp only [Bordered, Bool.and_eq_true, List.all_eq_true, List.mem_filter, decide_eq_true_eq, equal_iff,
      cond_eq_ite, and_imp, imp_and, forall_and, and_assoc]

/-- The slots whose tiles have a choice of rows. -/
def busy (e : Entry) : List Cell := T.slots.filter fun q => byValue (T.number e q) fun n => 1 < (T.tile n).rows.length

/-- The search has two variables for each slot of this box: the edges to its west and to its north. -/
def edges : Box := ⟨here, T.columns + 1, T.rows + 1⟩

def excluded (known : Known) (q : Cell) (row : Sides) : Bool :=
  known.is (2 * T.edges.index q) (!row.west) || known.is (2 * T.edges.index (q + east)) (!row.east) ||
  known.is (2 * T.edges.index q + 1) (!row.north) || known.is (2 * T.edges.index (q + south) + 1) (!row.south)

def broken (e : Entry) (known : Known) (q : Cell) : Bool :=
  within T.columns T.rows q && byValue (T.number e q) fun n => (T.tile n).rows.all (T.excluded known q)

def accepted (e : Entry) (known : Known) : Bool :=
  e.rows.any fun outer => (T.busy e).all fun q => byValue (T.number e q) fun n => byValue (T.code e outer q) fun code =>
    (T.tile n).rows.all fun row => row == .ofCode code || T.excluded known q row

/-- The block's wirings are its states, one for each row of the entry. -/
def Acts (e : Entry) : Prop :=
  T.Bordered (fun q => (T.tileAt e q).ports) e.ports ∧
  (∀ outer ∈ e.rows, T.Bordered (T.state e outer) outer ∧
    T.slots.all fun q => byValue (T.number e q) fun n => byValue (T.code e outer q) fun code =>
      .ofCode code ∈ (T.tile n).rows) ∧
  search (T.broken e) (T.accepted e) (T.block e).order ⟨0, 0⟩ = true
deriving Decidable

def Universal : Prop := within T.columns T.rows T.axis = true ∧ ∀ e ∈ Entry.all, T.Acts e
deriving Decidable

/-- Peek tiles stand nowhere but in the peek block. The row guards them, and they show the column. -/
def PeeksPlaced : Prop :=
  ∀ e ∈ Entry.all, ∀ q ∈ T.slots, ∀ peek ∈ (T.tileAt e q).peek, e = .peek ∧ ∀ outer ∈ e.rows,
    (T.state e outer q).at peek.guard = outer.west ∧ (T.state e outer q).at peek.shown = outer.north
deriving Decidable

def HasPeek : Prop := ∃ q ∈ T.slots, (T.tileAt .peek q).peek.isSome = true
deriving Decidable

theorem tileAt_mem (e : Entry) (q : Cell) : T.tileAt e q ∈ T.frame.blank :: T.tiles := by
  rw [tileAt, tile, List.getD_eq_getElem?_getD]
  cases h : (T.frame.blank :: T.tiles)[T.number e q]?
  · exact List.mem_cons_self
  · exact List.mem_of_getElem? h

theorem tileAt_blank (q : Cell) : T.tileAt .blank q = T.frame.blank := by
  show T.tile (0 >>> _ % 256) = _
  rw [Nat.zero_shiftRight]; rfl

/-! ### Blocks side by side -/

def place (b q : Cell) : Cell := ⟨b.x * T.columns + q.x, b.y * T.rows + q.y⟩

/-- What stands in each slot, given what stands in each slot of each block. -/
def flatten {α : Type} (blocks : Cell → Cell → α) (s : Cell) : α :=
  blocks ⟨s.x / T.columns, s.y / T.rows⟩ ⟨s.x % T.columns, s.y % T.rows⟩

def arrange (entry : Cell → Entry) : Cell → Tile := T.flatten fun b => T.tileAt (entry b)

def expand (entry : Cell → Entry) (outer : Cell → Sides) : Cell → Sides :=
  T.flatten fun b => T.state (entry b) (outer b)

variable {T} {q : Cell}

theorem flatten_place {α : Type} (blocks : Cell → Cell → α) (b : Cell) (mem : q ∈ T.slots) :
    T.flatten blocks (T.place b q) = blocks b q := by
  have ⟨left, right, top, bottom⟩ := mem_rectangle.mp mem
  have divide : ∀ {a n r : Int}, 0 ≤ r → r < n → (a * n + r) / n = a ∧ (a * n + r) % n = r := fun low high =>
    (Int.ediv_emod_unique (by omega)).mpr ⟨by grind, low, high⟩
  simp only [flatten, place, divide left right, divide top bottom]

theorem place_add (b q step : Cell) : T.place b q + step = T.place b (q + step) := by
  ext <;> simp [place] <;> omega

theorem place_east (b : Cell) (last : q.x + 1 = T.columns) : T.place b q + east = T.place (b + east) ⟨0, q.y⟩ := by
  ext <;> simp [place] <;> grind

theorem place_south (b : Cell) (last : q.y + 1 = T.rows) : T.place b q + south = T.place (b + south) ⟨q.x, 0⟩ := by
  ext <;> simp [place] <;> grind

variable (universal : T.Universal)
include universal

theorem exists_place (s : Cell) : ∃ b, ∃ q ∈ T.slots, s = T.place b q := by
  have := mem_rectangle.mp (within_iff.mp universal.1)
  exact ⟨⟨s.x / T.columns, s.y / T.rows⟩, ⟨s.x % T.columns, s.y % T.rows⟩,
    mem_rectangle.mpr ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega),
      Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega)⟩,
    Cell.ext (Int.ediv_mul_add_emod ..).symm (Int.ediv_mul_add_emod ..).symm⟩

/-- Bordered blocks agree slot by slot exactly when their outer bits agree. -/
theorem agree_flatten {inner : Cell → Cell → Sides} {outer : Cell → Sides}
    (bordered : ∀ b, T.Bordered (inner b) (outer b)) : Agree (T.flatten inner) ↔ Agree outer := by
  have across : ∀ b, ∀ q ∈ T.slots,
      ((T.flatten inner (T.place b q)).east = (T.flatten inner (T.place b q + east)).west ↔
        (q.x + 1 = T.columns → q.y = T.axis.y → (outer b).east = (outer (b + east)).west)) := by
    intro b q mem
    have := mem_rectangle.mp mem
    rw [flatten_place _ b mem, (bordered b q mem).2.2.1]
    split
    · rw [place_add, flatten_place _ b (mem_rectangle.mpr (by simp; omega))]; simp; omega
    · have next : ⟨0, q.y⟩ ∈ T.slots := mem_rectangle.mpr (by dsimp only; omega)
      rw [place_east b (by omega), flatten_place _ _ next, (bordered _ _ next).1 rfl]; grind
  have down : ∀ b, ∀ q ∈ T.slots,
      ((T.flatten inner (T.place b q)).south = (T.flatten inner (T.place b q + south)).north ↔
        (q.y + 1 = T.rows → q.x = T.axis.x → (outer b).south = (outer (b + south)).north)) := by
    intro b q mem
    have := mem_rectangle.mp mem
    rw [flatten_place _ b mem, (bordered b q mem).2.2.2]
    split
    · rw [place_add, flatten_place _ b (mem_rectangle.mpr (by simp; omega))]; simp; omega
    · have next : ⟨q.x, 0⟩ ∈ T.slots := mem_rectangle.mpr (by dsimp only; omega)
      rw [place_south b (by omega), flatten_place _ _ next, (bordered _ _ next).2.1 rfl]; grind
  have := mem_rectangle.mp (within_iff.mp universal.1)
  constructor
  · exact fun agree b =>
      ⟨(across b ⟨T.columns - 1, T.axis.y⟩ (mem_rectangle.mpr (by dsimp only; omega))).mp (agree _).1 (by simp) rfl,
        (down b ⟨T.axis.x, T.rows - 1⟩ (mem_rectangle.mpr (by dsimp only; omega))).mp (agree _).2 (by simp) rfl⟩
  · intro agree s
    obtain ⟨b, q, mem, rfl⟩ := exists_place universal s
    exact ⟨(across b q mem).mpr fun _ _ => (agree b).1, (down b q mem).mpr fun _ _ => (agree b).2⟩

theorem acts (e : Entry) : T.Acts e := universal.2 e e.mem_all

theorem state_mem {e : Entry} {outer : Sides} (allowed : e.Allows outer) (mem : q ∈ T.slots) :
    T.state e outer q ∈ (T.tileAt e q).rows := by
  have := List.all_eq_true.mp ((acts universal e).2.1 _ (Entry.mem_rows.mpr allowed)).2 q mem
  simp only [byValue_eq] at this
  exact of_decide_eq_true this

variable {entry : Cell → Entry} {outer : Cell → Sides}

theorem arrange_matched (agree : Agree fun b => (entry b).ports) : Agree fun s => (T.arrange entry s).ports :=
  (agree_flatten universal fun b => (acts universal (entry b)).1).mpr agree

theorem expand_agree (allowed : ∀ b, (entry b).Allows (outer b)) : Agree (T.expand entry outer) ↔ Agree outer :=
  agree_flatten universal fun b => ((acts universal _).2.1 _ (Entry.mem_rows.mpr (allowed b))).1

theorem expand_mem (allowed : ∀ b, (entry b).Allows (outer b)) (s : Cell) :
    T.expand entry outer s ∈ (T.arrange entry s).rows := by
  obtain ⟨b, q, mem, rfl⟩ := exists_place universal s
  rw [expand, arrange, flatten_place _ b mem, flatten_place _ b mem]
  exact state_mem universal (allowed b) mem

/-- The levels at a block's north port can be read from its tiles. -/
theorem expand_north (allowed : ∀ b, (entry b).Allows (outer b)) (b : Cell) :
    (T.expand entry outer (T.place b ⟨T.axis.x, 0⟩)).north = (outer b).north := by
  have := mem_rectangle.mp (within_iff.mp universal.1)
  have mem : ⟨T.axis.x, 0⟩ ∈ T.slots := mem_rectangle.mpr (by dsimp only; omega)
  rw [expand, flatten_place _ b mem,
    (((acts universal _).2.1 _ (Entry.mem_rows.mpr (allowed b))).1 _ mem).2.1 rfl]
  simp

/-- Wherever a block's tiles have rows that agree, it is in one of its states. -/
theorem exists_state {e : Entry} {levels : Cell → Sides} (agree : Agree levels)
    (rows : ∀ q ∈ T.slots, levels q ∈ (T.tileAt e q).rows) :
    ∃ outer, e.Allows outer ∧ ∀ q ∈ T.slots, levels q = T.state e outer q := by
  let values i := if i % 2 = 0 then (levels (T.edges.cellAt (i / 2))).west else (levels (T.edges.cellAt (i / 2))).north
  have edge : ∀ q, T.edges.has q = true →
      values (2 * T.edges.index q) = (levels q).west ∧ values (2 * T.edges.index q + 1) = (levels q).north := by
    intro q has
    simp [values, Nat.mul_add_div, Box.cellAt_index has]
  have possible : ∀ known : Known, known.Fits values → ∀ q ∈ T.slots, T.excluded known q (levels q) ≠ true := by
    intro known fits q mem excluded
    have := mem_rectangle.mp mem
    have own := edge q (by simp [Box.has_iff, edges, Box.last]; omega)
    have right := (edge (q + east) (by simp [Box.has_iff, edges, Box.last]; omega)).1
    have below := (edge (q + south) (by simp [Box.has_iff, edges, Box.last]; omega)).2
    simp only [TileSet.excluded, Bool.or_eq_true] at excluded
    rcases excluded with ((h | h) | h) | h <;> have := fits _ _ h <;>
      simp [own, right, below, agree q] at this
  obtain ⟨known, fits, accepted⟩ := search_complete (acts universal e).2.2 values fun known q fits broken => by
    simp only [TileSet.broken, Bool.and_eq_true, within_iff, byValue_eq, List.all_eq_true] at broken
    exact possible known fits q broken.1 (broken.2 _ (rows q broken.1))
  simp only [TileSet.accepted, List.any_eq_true, List.all_eq_true, Bool.or_eq_true, beq_iff_eq, byValue_eq, busy,
    List.mem_filter, decide_eq_true_eq] at accepted
  obtain ⟨outer, row, each⟩ := accepted
  refine ⟨outer, Entry.mem_rows.mp row, fun q mem => ?_⟩
  by_cases choice : 1 < (T.tileAt e q).rows.length
  · exact (each q ⟨mem, choice⟩ _ (rows q mem)).resolve_right (possible known fits q mem)
  have actual := rows q mem
  have stated := state_mem universal (Entry.mem_rows.mp row) mem
  match (T.tileAt e q).rows, choice, actual, stated with
  | [_], _, actual, stated => exact (List.mem_singleton.mp actual).trans (List.mem_singleton.mp stated).symm
  | _ :: _ :: _, choice, _, _ => simp at choice

theorem exists_outer {levels : Cell → Sides} (agree : Agree levels)
    (rows : ∀ s, levels s ∈ (T.arrange entry s).rows) :
    ∃ outer : Cell → Sides, (∀ b, (entry b).Allows (outer b)) ∧ levels = T.expand entry outer := by
  obtain ⟨outer, spec⟩ := Classical.skolem.mp fun b =>
    exists_state universal (e := entry b) (levels := fun q => levels (T.place b q))
      (fun q => by simpa only [place_add] using agree (T.place b q))
      (fun q mem => by simpa only [arrange, flatten_place _ b mem] using rows (T.place b q))
  refine ⟨outer, fun b => (spec b).1, funext fun s => ?_⟩
  obtain ⟨b, q, mem, rfl⟩ := exists_place universal s
  rw [expand, flatten_place _ b mem, (spec b).2 q mem]

end TileSet

end Minesweeper
