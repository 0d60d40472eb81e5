import Proof.Blocks
import Proof.Floor

/-! The position for a design: its matrix of blocks, in a margin of background.

`TileSet.board` is the map that the theorems are about. A cell's square comes from `Floor.square`, which
divides to find the cell's block, tile and place, and from `Design.entry`, which looks at one row and one
signal. Nothing evaluates the circuit. -/

namespace Minesweeper.TileSet

variable (T : TileSet)

abbrev EveryTile (property : Tile → Prop) : Prop := ∀ tile ∈ T.frame.blank :: T.tiles, property tile

/-- The hypotheses of every theorem. -/
structure Valid : Prop where
  frame : T.frame.Valid
  sound : T.EveryTile T.frame.Sound
  universal : T.Universal
  balanced : T.counted = true → T.EveryTile T.frame.Balanced

abbrev Parsimonious : Prop := T.EveryTile T.frame.Parsimonious
abbrev Silent : Prop := T.EveryTile T.frame.Discreet ∧ T.PeeksPlaced

/-- The further hypotheses of the theorems on play. -/
structure Playable : Prop where
  parsimonious : T.Parsimonious
  counted : T.counted = true
  silent : T.Silent
  peek : T.HasPeek

/-- Units of width that hold so many columns of tiles beside the origin, when the shear adds `drift`. -/
def unitsAcross (columns drift : Nat) : Nat :=
  (columns * T.frame.width + drift + (T.rows + 1) * T.frame.shear.natAbs +
    T.frame.box.first.x.natAbs + T.frame.box.last.x.natAbs) / T.frame.unit + 1

def unitsDown (rows : Nat) : Nat :=
  (rows * T.frame.height + T.frame.box.first.y.natAbs + T.frame.box.last.y.natAbs) / T.frame.unit + 1

def floor (d : Design) : Floor :=
  let rows := (d.rows.length + 1) * T.rows
  let left := T.unitsAcross (T.columns + 1) (rows * (-T.frame.shear).toNat)
  let top := T.unitsDown (T.rows + 1)
  { frame := T.frame
    across := left + T.unitsAcross ((d.signals + 1) * T.columns) (rows * T.frame.shear.toNat) + 1
    down := top + T.unitsDown rows + 1
    corner := ⟨left, top⟩
    tile := T.arrange d.entry
    counted := T.counted }

def board (d : Design) : Position := (T.floor d).position

def choice (d : Design) (v : Nat → Bool) (s : Cell) : Case :=
  (T.arrange d.entry s).caseFor (T.expand d.entry (d.wiring v) s)

/-- The mines when the signals have these values. -/
def layout (d : Design) (v : Nat → Bool) : Cell → Bool := (T.floor d).mines (T.choice d v)

variable {T}

theorem EveryTile.arranged {property : Tile → Prop} (every : T.EveryTile property) (d : Design) (s : Cell) :
    property ((T.floor d).tile s) := every _ (T.tileAt_mem ..)

private theorem room {unit : Nat} (positive : 0 < unit) (cells : Nat) : cells < (cells / unit + 1) * unit := by
  rw [Nat.mul_comm]; exact Nat.lt_mul_div_succ _ positive

private theorem times_between {a : Int} {low high : Nat} (h₁ : -low ≤ a) (h₂ : a ≤ high) (n : Nat) :
    -(low * n : Nat) ≤ a * n ∧ a * n ≤ (high * n : Nat) := by
  have := Int.mul_le_mul_of_nonneg_right h₁ (Int.natCast_nonneg n)
  have := Int.mul_le_mul_of_nonneg_right h₂ (Int.natCast_nonneg n)
  simp only [Int.neg_mul, Int.natCast_mul] at *
  omega

/-- The board holds the matrix and a ring of tiles round it. -/
theorem inside_floor (positive : 0 < T.frame.unit) (d : Design) {s : Cell}
    (west : -(T.columns + 1 : Nat) ≤ s.x) (east : s.x ≤ ((d.signals + 1) * T.columns : Nat))
    (north : -(T.rows + 1 : Nat) ≤ s.y) (south : s.y ≤ ((d.rows.length + 1) * T.rows : Nat)) :
    (T.floor d).inside s = true := by
  have across := times_between west east T.frame.width
  have down := times_between north south T.frame.height
  have forwards := times_between north south T.frame.shear.toNat
  have backwards := times_between north south (-T.frame.shear).toNat
  have drift : s.y * T.frame.shear = s.y * T.frame.shear.toNat - s.y * (-T.frame.shear).toNat := by
    rw [← Int.mul_sub]; congr 1; omega
  have lean : (T.rows + 1) * T.frame.shear.natAbs =
      (T.rows + 1) * T.frame.shear.toNat + (T.rows + 1) * (-T.frame.shear).toNat := by
    rw [← Nat.mul_add]; congr 1; omega
  have wide : ∀ columns drift, _ < T.unitsAcross columns drift * T.frame.unit := fun _ _ => room positive _
  have high : ∀ rows, _ < T.unitsDown rows * T.frame.unit := fun _ => room positive _
  have left := wide (T.columns + 1) ((d.rows.length + 1) * T.rows * (-T.frame.shear).toNat)
  have right := wide ((d.signals + 1) * T.columns) ((d.rows.length + 1) * T.rows * T.frame.shear.toNat)
  have top := high (T.rows + 1)
  have bottom := high ((d.rows.length + 1) * T.rows)
  simp only [Floor.inside, Bool.and_eq_true, within_iff, mem_rectangle, Floor.place, Floor.shift, Floor.width,
    Floor.height, floor, Tiling.origin, Cell.add_x, Cell.add_y, Nat.add_mul _ _ T.frame.unit, ← Int.natCast_mul]
  omega

theorem floor_valid (valid : T.Valid) (d : Design) : (T.floor d).Valid where
  frame := valid.frame
  large := by simp only [floor, unitsAcross, unitsDown]; grind
  sound := valid.sound.arranged d
  matched := arrange_matched valid.universal d.ports_agree
  balanced counted := (valid.balanced counted).arranged d
  roomy s := by
    obtain ⟨b, q, mem, rfl⟩ := exists_place valid.universal s
    by_cases blank : d.entry b = .blank
    · exact .inl (by simp [floor, arrange, flatten_place _ b mem, blank, tileAt_blank])
    have ⟨west, east, north, south⟩ := d.entry_bounds blank
    have := times_between (low := 1) west east T.columns
    have := times_between (low := 1) north south T.rows
    have := mem_rectangle.mp mem
    refine .inr fun step near => inside_floor valid.frame.rim.1 d ?_ ?_ ?_ ?_ <;>
      simp only [place, Cell.add_x, Cell.add_y, Nat.add_mul] <;> omega

/-- A function of circuits is at most linear in their size. -/
def Linear (g : Circuit → Nat) : Prop := ∃ k, ∀ f, g f ≤ k * f.size

theorem Linear.const (n : Nat) : Linear fun _ => n := ⟨n, fun _ => Nat.le_mul_of_pos_right n (Nat.succ_pos _)⟩

theorem Linear.add {g h : Circuit → Nat} : Linear g → Linear h → Linear fun f => g f + h f :=
  fun ⟨a, ha⟩ ⟨b, hb⟩ => ⟨a + b, fun f => Nat.add_mul .. ▸ Nat.add_le_add (ha f) (hb f)⟩

theorem Linear.mul {g : Circuit → Nat} (n : Nat) : Linear g → Linear fun f => g f * n :=
  fun ⟨a, ha⟩ => ⟨a * n, fun f => Nat.mul_right_comm .. ▸ Nat.mul_le_mul_right n (ha f)⟩

theorem Linear.div {g : Circuit → Nat} (n : Nat) : Linear g → Linear fun f => g f / n :=
  fun ⟨a, ha⟩ => ⟨a, fun f => Nat.le_trans (Nat.div_le_self ..) (ha f)⟩

theorem small (T : TileSet) {design : Circuit → Design} (k : Nat)
    (bound : ∀ f, (design f).signals ≤ k * f.size ∧ (design f).rows.length ≤ k * f.size) :
    Small fun f => T.board (design f) := by
  have signals : Linear fun f => (design f).signals := ⟨k, fun f => (bound f).1⟩
  have rows : Linear fun f => (design f).rows.length := ⟨k, fun f => (bound f).2⟩
  have ⟨k, sides⟩ : Linear fun f => (T.board (design f)).width + (T.board (design f)).height := by
    simp only [board, Floor.position, Floor.width, Floor.height, floor, unitsAcross, unitsDown]
    with_reducible repeat
      first | assumption | apply Linear.const | apply Linear.add | apply Linear.mul | apply Linear.div
  exact ⟨k, fun f => by have := sides f; dsimp only at *; omega⟩

theorem hasCounter (counted : T.counted = true) (design : Circuit → Design) :
    HasCounter fun f => T.board (design f) := fun f => by
  simp only [board, Floor.position, floor, counted, cond_true, Option.isSome_some]

end Minesweeper.TileSet
