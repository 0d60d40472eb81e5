import Proof.Plane

/-! A design as a matrix: a column for each signal, and a row for each gate, peek and check. -/

namespace Minesweeper

inductive Row where
  /-- The signal `result` is true just when no operand before it is. With no operand it is tied to true. -/
  | gate (operands : List Nat) (result : Nat)
  /-- A player who knows the guard may learn the shown signal. -/
  | peek (guard shown : Nat)
  /-- A gate that need not hold while a later signal, the excuse, is true. -/
  | check (operands : List Nat) (result excuse : Nat)

structure Design where
  signals : Nat
  rows : List Row

/-- No operand before `limit` is true. -/
def norBefore (v : Nat → Bool) (operands : List Nat) (limit : Nat) : Bool :=
  operands.all fun i => !(i < limit && v i)

theorem norBefore_congr {u v : Nat → Bool} {operands : List Nat} {limit : Nat} (same : ∀ i < limit, u i = v i) :
    norBefore u operands limit = norBefore v operands limit := by
  unfold norBefore
  congr 1; funext i
  by_cases h : i < limit <;> simp [h, same]

def Row.Holds (v : Nat → Bool) : Row → Prop
  | .gate operands result => v result = norBefore v operands result
  | .peek .. => True
  | .check operands result excuse => v excuse = true ∨ v result = norBefore v operands result

def Row.Proper (signals : Nat) : Row → Prop
  | .gate _ result => result < signals
  | .peek guard shown => guard < signals ∧ shown < signals ∧ guard ≠ shown
  | .check _ result excuse => result < excuse ∧ excuse < signals

def Design.Solves (d : Design) (v : Nat → Bool) : Prop := ∀ row ∈ d.rows, row.Holds v

def Design.Proper (d : Design) : Prop := ∀ row ∈ d.rows, row.Proper d.signals

/-- What stands at a place of the matrix. The last five are where a row meets a column. -/
inductive Entry where
  | blank | top | bottom | one | start | zero | finish | cross | nor | join | peek | differ
deriving DecidableEq

def Entry.all : List Entry :=
  [.blank, .top, .bottom, .one, .start, .zero, .finish, .cross, .nor, .join, .peek, .differ]

theorem Entry.mem_all (e : Entry) : e ∈ Entry.all := by cases e <;> decide

def Entry.ports : Entry → Sides
  | .blank => .none
  | .top => { Sides.none with south := true }
  | .bottom => { Sides.none with north := true }
  | .one | .start => { Sides.none with east := true }
  | .zero | .finish => { Sides.none with west := true }
  | _ => ⟨true, true, true, true⟩

def Entry.relation (e : Entry) (s : Sides) : Bool :=
  match e with
  | .one => s.east
  | .zero => !s.west
  | .differ => s.south == s.north && s.east == (s.west != s.north)
  | .cross | .peek => s.south == s.north && s.east == s.west
  | .nor => s.south == s.north && s.east == (s.west && !s.north)
  | .join => s.south == s.north && s.east == s.west && s.west == s.north
  | _ => true

def Entry.Allows (e : Entry) (s : Sides) : Prop :=
  (s.west → e.ports.west) ∧ (s.east → e.ports.east) ∧ (s.north → e.ports.north) ∧
  (s.south → e.ports.south) ∧ e.relation s
deriving Decidable

/-! ### One row -/

namespace Row

def first : Row → Entry
  | .peek .. => .start
  | _ => .one

def last : Row → Entry
  | .check .. => .zero
  | _ => .finish

def entry (x : Nat) : Row → Entry
  | .gate operands result => if x = result then .join else if x < result ∧ x ∈ operands then .nor else .cross
  | .peek guard shown => if x = guard then .join else if x = shown then .peek else .cross
  | .check operands result excuse =>
    if x = result then .differ else if x = excuse ∨ x < result ∧ x ∈ operands then .nor else .cross

/-- The level of the row's wire, west of a column. -/
def level (v : Nat → Bool) (x : Nat) : Row → Bool
  | .gate operands result => norBefore v operands (min x result)
  | .peek guard _ => v guard
  | .check operands result excuse => if x ≤ result then norBefore v operands x
    else (norBefore v operands result != v result) && !(excuse < x && v excuse)

theorem first_ports (row : Row) : row.first.ports = ⟨false, true, false, false⟩ := by cases row <;> rfl

theorem last_ports (row : Row) : row.last.ports = ⟨true, false, false, false⟩ := by cases row <;> rfl

theorem entry_cases (row : Row) (x : Nat) :
    row.entry x = .cross ∨ row.entry x = .nor ∨ row.entry x = .join ∨ row.entry x = .peek ∨ row.entry x = .differ := by
  cases row <;> simp only [entry] <;> grind

theorem entry_ports (row : Row) (x : Nat) : (row.entry x).ports = ⟨true, true, true, true⟩ := by
  rcases row.entry_cases x with h | h | h | h | h <;> rw [h] <;> rfl

theorem south_eq_north {row : Row} {x : Nat} {s : Sides} (h : (row.entry x).relation s) : s.south = s.north := by
  rcases row.entry_cases x with e | e | e | e | e <;> simp [e, Entry.relation] at h <;> simp [h]

private theorem peek_relation (guard shown x : Nat) (wire next value : Bool) :
    ((peek guard shown).entry x).relation ⟨wire, next, value, value⟩ ↔ next = wire ∧ (x = guard → wire = value) := by
  simp only [entry]
  by_cases h : x = guard
  · rw [if_pos h]; simp [Entry.relation, h]
  · rw [if_neg h]; split <;> simp [Entry.relation, h]

theorem norBefore_succ (v : Nat → Bool) (operands : List Nat) (x : Nat) :
    norBefore v operands (x + 1) = (norBefore v operands x && !(x ∈ operands && v x)) := by
  rw [Bool.eq_iff_iff]; simp [norBefore]; grind

/-- What an entry of a gate's row asks, if the wire reaches it at the right level. -/
private theorem gate_relation (v : Nat → Bool) (operands : List Nat) (result x : Nat) (next : Bool) :
    ((gate operands result).entry x).relation ⟨(gate operands result).level v x, next, v x, v x⟩ ↔
      next = (gate operands result).level v (x + 1) ∧ (x = result → (gate operands result).Holds v) := by
  simp only [entry, level, Holds]
  rcases Nat.lt_trichotomy x result with h | rfl | h
  · rw [Nat.min_eq_left (by omega), Nat.min_eq_left h, norBefore_succ]
    by_cases mem : x ∈ operands <;> simp [Entry.relation, mem, h, Nat.ne_of_lt h]
  · simp [Entry.relation]; exact fun _ => eq_comm
  · rw [Nat.min_eq_right (by omega), Nat.min_eq_right (by omega)]
    simp [Entry.relation, Nat.ne_of_gt h, Nat.lt_asymm h]

private theorem check_relation (v : Nat → Bool) (operands : List Nat) {result excuse : Nat} (later : result < excuse)
    (x : Nat) (next : Bool) :
    ((check operands result excuse).entry x).relation ⟨(check operands result excuse).level v x, next, v x, v x⟩ ↔
      next = (check operands result excuse).level v (x + 1) := by
  simp only [entry, level, Nat.succ_le_iff, Nat.lt_succ_iff]
  rcases Nat.lt_trichotomy x result with h | rfl | h
  · by_cases mem : x ∈ operands <;>
      simp [Entry.relation, norBefore_succ, mem, h, Nat.le_of_lt h, Nat.ne_of_lt h, Nat.ne_of_lt (Nat.lt_trans h later)]
  · simp [Entry.relation, Nat.not_le_of_lt later]
  · by_cases last : x = excuse
    · subst last; simp [Entry.relation, Nat.ne_of_gt h, Nat.lt_asymm h, Nat.not_le_of_lt h]
    · simp [Entry.relation, Nat.ne_of_gt h, Nat.lt_asymm h, Nat.not_le_of_lt h, last,
        show excuse ≤ x ↔ excuse < x by omega]

/-- A check holds just when its wire ends at level 0. -/
theorem check_level {v : Nat → Bool} {operands : List Nat} {result excuse x : Nat} (later : result < excuse)
    (past : excuse < x) :
    (check operands result excuse).level v x = false ↔ (check operands result excuse).Holds v := by
  rw [level, if_neg (by omega), Holds, decide_eq_true past]
  cases v excuse <;> cases v result <;> simp

theorem last_relation {row : Row} {n : Nat} {v : Nat → Bool} (proper : row.Proper n) (holds : row.Holds v) :
    row.last.relation ⟨row.level v n, false, false, false⟩ := by
  cases row with
  | check => rw [(check_level proper.1 proper.2).mpr holds]; rfl
  | _ => rfl

theorem first_relation (row : Row) (v : Nat → Bool) : row.first.relation ⟨false, row.level v 0, false, false⟩ := by
  cases row <;> simp [first, level, Entry.relation, norBefore]

theorem entry_relation {row : Row} {n : Nat} {v : Nat → Bool} (proper : row.Proper n) (holds : row.Holds v) (x : Nat) :
    (row.entry x).relation ⟨row.level v x, row.level v (x + 1), v x, v x⟩ := by
  cases row with
  | gate => exact (gate_relation ..).mpr ⟨rfl, fun _ => holds⟩
  | peek => exact (peek_relation ..).mpr ⟨rfl, fun h => h ▸ rfl⟩
  | check => exact (check_relation _ _ proper.1 ..).mpr rfl

/-- The entries of a row leave its wire no choice, and make the row hold. -/
theorem forced {row : Row} {n : Nat} {v wire : Nat → Bool} (proper : row.Proper n)
    (first : ∃ s : Sides, row.first.relation s ∧ s.east = wire 0)
    (last : ∃ s : Sides, row.last.relation s ∧ s.west = wire n)
    (entries : ∀ x < n, (row.entry x).relation ⟨wire x, wire (x + 1), v x, v x⟩) :
    row.Holds v ∧ ∀ x ≤ n, wire x = row.level v x := by
  cases row with
  | gate operands result =>
    have levels : ∀ x ≤ n, wire x = (gate operands result).level v x := by
      intro x
      induction x with
      | zero => obtain ⟨s, one, same⟩ := first; simp [level, norBefore, ← same, show s.east = true from one]
      | succ x ih => exact fun h => ((gate_relation ..).mp (ih (by omega) ▸ entries x h)).1
    exact ⟨((gate_relation ..).mp (levels result (Nat.le_of_lt proper) ▸ entries result proper)).2 rfl, levels⟩
  | peek guard shown =>
    have steady : ∀ x ≤ n, wire x = wire 0 := by
      intro x
      induction x with
      | zero => simp
      | succ x ih => exact fun h => ((peek_relation ..).mp (entries x h)).1.trans (ih (by omega))
    have joined := ((peek_relation ..).mp (entries guard proper.1)).2 rfl
    exact ⟨trivial, fun x h => by rw [steady x h, level, ← joined, steady guard (Nat.le_of_lt proper.1)]⟩
  | check operands result excuse =>
    have levels : ∀ x ≤ n, wire x = (check operands result excuse).level v x := by
      intro x
      induction x with
      | zero => obtain ⟨s, one, same⟩ := first; simp [level, norBefore, ← same, show s.east = true from one]
      | succ x ih => exact fun h => (check_relation _ _ proper.1 ..).mp (ih (by omega) ▸ entries x h)
    obtain ⟨s, zero, same⟩ := last
    refine ⟨(check_level proper.1 proper.2).mp ?_, levels⟩
    rw [← levels n (Nat.le_refl n), ← same]
    simpa [Row.last, Entry.relation] using zero

end Row

/-! ### The matrix -/

/-- The sides of each slot, from the bits of the edges to its west and to its north. -/
def sidesOf (west north : Cell → Bool) (s : Cell) : Sides := ⟨west s, west (s + east), north s, north (s + south)⟩

theorem agree_sidesOf (west north : Cell → Bool) : Agree (sidesOf west north) := fun _ => ⟨rfl, rfl⟩

theorem Agree.eq_sidesOf {sides : Cell → Sides} (agree : Agree sides) :
    sides = sidesOf (fun s => (sides s).west) (fun s => (sides s).north) :=
  funext fun s => Sides.ext rfl (agree s).1 rfl (agree s).2

namespace Design

variable (d : Design)

def row (y : Int) : Row := d.rows.getD y.toNat (.gate [] 0)

def entry (b : Cell) : Entry :=
  if 0 ≤ b.y ∧ b.y < d.rows.length then
    if 0 ≤ b.x ∧ b.x < d.signals then (d.row b.y).entry b.x.toNat
    else if b.x = -1 then (d.row b.y).first else if b.x = d.signals then (d.row b.y).last else .blank
  else if 0 ≤ b.x ∧ b.x < d.signals then
    if b.y = -1 then .top else if b.y = d.rows.length then .bottom else .blank
  else .blank

/-- The levels of all wires of the matrix, when the signals have these values. -/
def wiring (v : Nat → Bool) : Cell → Sides :=
  sidesOf (fun b => within (d.signals + 1) d.rows.length b && (d.row b.y).level v b.x.toNat)
    (fun b => within d.signals (d.rows.length + 1) b && v b.x.toNat)

theorem ports_eq (b : Cell) : (d.entry b).ports =
    sidesOf (within (d.signals + 1) d.rows.length) (within d.signals (d.rows.length + 1)) b := by
  unfold entry
  repeat' split
  all_goals
    try simp only [Row.entry_ports, Row.first_ports, Row.last_ports]
    simp only [sidesOf, within, Entry.ports, Sides.none, Sides.mk.injEq, Cell.add_x, Cell.add_y,
      true_eq_decide_iff, false_eq_decide_iff]
    omega

theorem ports_agree : Agree fun b => (d.entry b).ports := by
  simp only [ports_eq]; exact agree_sidesOf _ _

theorem entry_bounds {b : Cell} (busy : d.entry b ≠ .blank) :
    -1 ≤ b.x ∧ b.x ≤ d.signals ∧ -1 ≤ b.y ∧ b.y ≤ d.rows.length := by
  unfold entry at busy
  repeat' split at busy
  all_goals first | omega | exact absurd rfl busy

variable {d} {u v : Nat → Bool} {x y : Nat}

theorem row_mem (h : y < d.rows.length) : d.row y ∈ d.rows := by simp [row, h]

theorem exists_row {row : Row} (mem : row ∈ d.rows) : ∃ y : Nat, y < d.rows.length ∧ d.row y = row := by
  obtain ⟨y, h, rfl⟩ := List.getElem_of_mem mem
  exact ⟨y, h, by simp [Design.row, h]⟩

theorem entry_inner (hx : x < d.signals) (hy : y < d.rows.length) : d.entry ⟨x, y⟩ = (d.row y).entry x := by
  simp [entry, hx, hy]

theorem wiring_inner (hx : x < d.signals) (hy : y < d.rows.length) :
    d.wiring v ⟨x, y⟩ = ⟨(d.row y).level v x, (d.row y).level v (x + 1), v x, v x⟩ := by
  simp [wiring, sidesOf, within]; omega

theorem entry_first (hy : y < d.rows.length) : d.entry ⟨-1, y⟩ = (d.row y).first := by simp [entry, hy]

theorem entry_last (hy : y < d.rows.length) : d.entry ⟨d.signals, y⟩ = (d.row y).last := by
  simp [entry, hy]

/-- An entry is a row's first or last, or lies in a row and a column, or asks nothing. -/
theorem entry_cases (d : Design) (b : Cell) :
    (∃ y : Nat, y < d.rows.length ∧ (b = ⟨-1, y⟩ ∨ b = ⟨d.signals, y⟩ ∨ ∃ x : Nat, x < d.signals ∧ b = ⟨x, y⟩)) ∨
      d.entry b ∈ [.blank, .top, .bottom] := by
  by_cases h : 0 ≤ b.y ∧ b.y < d.rows.length ∧ -1 ≤ b.x ∧ b.x ≤ d.signals
  · refine .inl ⟨b.y.toNat, by omega, ?_⟩
    by_cases first : b.x = -1
    · exact .inl (by ext <;> dsimp only <;> omega)
    by_cases last : b.x = d.signals
    · exact .inr (.inl (by ext <;> dsimp only <;> omega))
    · exact .inr (.inr ⟨b.x.toNat, by omega, by ext <;> dsimp only <;> omega⟩)
  · right
    unfold entry
    repeat' split
    all_goals first | decide | omega

theorem allows_wiring (proper : d.Proper) (solves : d.Solves v) (b : Cell) : (d.entry b).Allows (d.wiring v b) := by
  have ports : ∀ a b : Bool, (a && b) = true → a = true := by decide
  rw [Entry.Allows, ports_eq]
  refine ⟨ports _ _, ports _ _, ports _ _, ports _ _, ?_⟩
  rcases d.entry_cases b with ⟨y, hy, rfl | rfl | ⟨x, hx, rfl⟩⟩ | free
  · simpa [entry_first hy, wiring, sidesOf, within, hy] using (d.row y).first_relation v
  · simpa [entry_last hy, wiring, sidesOf, within, hy, Int.lt_succ] using
      Row.last_relation (proper _ (row_mem hy)) (solves _ (row_mem hy))
  · rw [entry_inner hx hy, wiring_inner hx hy]
    exact Row.entry_relation (proper _ (row_mem hy)) (solves _ (row_mem hy)) x
  · generalize d.entry b = e at free
    cases e <;> first | rfl | simp at free

/-- The matrix has no wirings but those of the design's solutions. -/
theorem exists_solution (proper : d.Proper) {sides : Cell → Sides} (agree : Agree sides)
    (allowed : ∀ b, (d.entry b).Allows (sides b)) : ∃ v, d.Solves v ∧ sides = d.wiring v := by
  obtain ⟨west, north, rfl⟩ : ∃ west north, sides = sidesOf west north := ⟨_, _, agree.eq_sidesOf⟩
  have inner : ∀ x y : Nat, x < d.signals → y < d.rows.length → ((d.row y).entry x).relation
      ⟨west ⟨x, y⟩, west ⟨(x + 1 : Nat), y⟩, north ⟨x, y⟩, north ⟨x, (y + 1 : Nat)⟩⟩ := fun x y hx hy =>
    entry_inner hx hy ▸ (allowed ⟨x, y⟩).2.2.2.2
  have columns : ∀ x y : Nat, x < d.signals → y ≤ d.rows.length → north ⟨x, y⟩ = north ⟨x, 0⟩ := by
    intro x y hx
    induction y with
    | zero => simp
    | succ y ih => exact fun hy => (Row.south_eq_north (inner x y hx hy)).trans (ih (by omega))
  have rows := fun (y : Nat) (hy : y < d.rows.length) =>
    Row.forced (v := fun x => north ⟨x, 0⟩) (wire := fun x => west ⟨x, y⟩) (proper _ (row_mem hy))
      ⟨_, entry_first hy ▸ (allowed ⟨-1, y⟩).2.2.2.2, rfl⟩
      ⟨_, entry_last hy ▸ (allowed ⟨d.signals, y⟩).2.2.2.2, rfl⟩ fun x hx => by
        have := inner x y hx hy
        rwa [columns x y hx (by omega), columns x (y + 1) hx hy] at this
  refine ⟨fun x => north ⟨x, 0⟩, fun row mem => ?_, ?_⟩
  · obtain ⟨y, hy, rfl⟩ := exists_row mem
    exact (rows y hy).1
  have natural : ∀ {w h : Nat} {b : Cell}, within w h b = true → ∃ x y : Nat, x < w ∧ y < h ∧ b = ⟨x, y⟩ :=
    fun {_ _ b} h => ⟨b.x.toNat, b.y.toNat, by simp only [within_iff, mem_rectangle, Cell.ext_iff] at *; omega⟩
  unfold wiring
  congr 1 <;> funext b <;> have ports := allowed b <;> simp only [Entry.Allows, ports_eq, sidesOf] at ports
  · cases h : within (d.signals + 1) d.rows.length b
    · simpa [h] using ports.1
    · obtain ⟨x, y, hx, hy, rfl⟩ := natural h
      exact (rows y hy).2 x (by omega)
  · cases h : within d.signals (d.rows.length + 1) b
    · simpa [h] using ports.2.2.1
    · obtain ⟨x, y, hx, hy, rfl⟩ := natural h
      exact columns x y hx (by omega)

theorem wiring_eq_iff (proper : d.Proper) : d.wiring u = d.wiring v ↔ ∀ i < d.signals, u i = v i := by
  constructor
  · intro same i h
    simpa [wiring, sidesOf, within, h] using congrArg (fun sides => (sides ⟨i, 0⟩).north) same
  intro same
  unfold wiring
  congr 1 <;> funext b
  · cases h : within (d.signals + 1) d.rows.length b
    · rfl
    rw [within_iff, mem_rectangle] at h
    have := proper _ (row_mem (y := b.y.toNat) (by omega))
    rw [Int.toNat_of_nonneg h.2.2.1] at this
    cases row : d.row b.y <;> simp only [row, Row.Proper, Row.level, Bool.true_and] at this ⊢
    · exact norBefore_congr fun i _ => same i (by omega)
    · exact same _ this.1
    · rw [same _ this.2, same _ (Nat.lt_trans this.1 this.2)]
      split <;> rw [norBefore_congr fun i _ => same i (by omega)]
  · cases h : within d.signals (d.rows.length + 1) b
    · rfl
    rw [within_iff, mem_rectangle] at h
    exact same _ (by omega)

/-- A peek entry belongs to a peek row, and its wires carry that row's two signals. -/
theorem peek_of_entry {b : Cell} (peek : d.entry b = .peek) : ∃ guard shown, .peek guard shown ∈ d.rows ∧
    ∀ v, (d.wiring v b).west = v guard ∧ (d.wiring v b).north = v shown := by
  rcases d.entry_cases b with ⟨y, hy, rfl | rfl | ⟨x, hx, rfl⟩⟩ | free
  · rw [entry_first hy] at peek
    cases row : d.row y <;> simp [row, Row.first] at peek
  · rw [entry_last hy] at peek
    cases row : d.row y <;> simp [row, Row.last] at peek
  · rw [entry_inner hx hy] at peek
    cases row : d.row y with
    | gate | check => simp only [row, Row.entry] at peek; grind
    | peek guard shown =>
      obtain rfl : x = shown := by simp only [row, Row.entry] at peek; grind
      exact ⟨guard, x, row ▸ row_mem hy, fun v => by simp [wiring_inner hx hy, row, Row.level]⟩
  · simp [peek] at free

theorem entry_of_peek (proper : d.Proper) {guard shown : Nat} (mem : .peek guard shown ∈ d.rows) :
    ∃ b, d.entry b = .peek ∧ ∀ v, (d.wiring v b).west = v guard ∧ (d.wiring v b).north = v shown := by
  obtain ⟨y, hy, row⟩ := exists_row mem
  have ⟨_, hx, ne⟩ := proper _ mem
  exact ⟨⟨shown, y⟩, by simp [entry_inner hx hy, row, Row.entry, ne.symm],
    fun v => by simp [wiring_inner hx hy, row, Row.level]⟩

end Design

end Minesweeper
