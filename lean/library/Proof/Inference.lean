import Proof.Circuits
import Proof.Correct
import Proof.Settle

/-! Inference is coNP-hard.

Every signal of the circuit is free, and each gate is a check that a last signal, the *excuse*, may waive.
So the excuse can be false just when the circuit is satisfiable. Each block then takes the states of at most
eight *trials*, which the block's row and column give. A cell that is the same in those is opened or flagged. -/

namespace Minesweeper

/-- The operands and result of each gate, and the tie of the output. -/
def Circuit.checks (f : Circuit) : List (List Nat × Nat) := ([], f.out) :: (f.gates ++ [f.output]).zipIdx f.inputs

def Circuit.checkAt (f : Circuit) (y : Int) : List Nat × Nat := f.checks.getD y.toNat ([], f.out)

def inferenceDesign (f : Circuit) : Design := ⟨f.size + 1, f.checks.map fun check => .check check.1 check.2 f.size⟩

/-- Values for a block's own column and for its row's result, and one value for all other signals. -/
def trial (f : Circuit) (b : Cell) (own result other : Bool) (i : Nat) : Bool :=
  if i = b.x.toNat then own else if i = f.size then true else if i = (f.checkAt b.y).2 then result else other

/-- The values keep the check of the block's row. -/
abbrev Passes (f : Circuit) (b : Cell) (v : Nat → Bool) : Prop :=
  v f.size = true ∨ v (f.checkAt b.y).2 = norBefore v (f.checkAt b.y).1 (f.checkAt b.y).2

namespace TileSet

variable (T : TileSet) (f : Circuit)

def blockAt (d : Design) (c : Cell) : Cell := T.flatten (fun b _ => b) ((T.floor d).slot c)

/-- The layout in which every signal is true. -/
def excused : Cell → Bool := T.layout (inferenceDesign f) fun _ => true

def settled (c : Cell) : Bool :=
  let b := T.blockAt (inferenceDesign f) c
  ∀ own result other, Passes f b (trial f b own result other) →
    T.layout (inferenceDesign f) (trial f b own result other) c = T.excused f c

def inferenceBoard : Position := (T.board (inferenceDesign f)).settle T.frame.rule (T.excused f) (T.settled f)

/-- Some covered cell of the nor block is a mine when both its wires are 0, and safe when its column is 1. -/
def Witnessed : Prop := ∃ q ∈ T.slots, ∃ c ∈ T.frame.own, T.frame.square (T.tileAt .nor q).picture c = .covered ∧
  T.frame.mine ((T.tileAt .nor q).caseFor (T.state .nor .none q)) c = true ∧ ∀ outer ∈ Entry.nor.rows,
    outer.north = true → T.frame.mine ((T.tileAt .nor q).caseFor (T.state .nor outer q)) c = false
deriving Decidable

end TileSet

variable {f : Circuit} {u v : Nat → Bool} {b : Cell}

theorem gateRows_eq (start : Nat) (gates : List (List Nat)) :
    gateRows start gates = (gates.zipIdx start).map fun gate => .gate gate.1 gate.2 := by
  induction gates generalizing start <;> simp [gateRows, *]

theorem result_lt {check : List Nat × Nat} (mem : check ∈ f.checks) : check.2 < f.size := by
  rcases List.mem_cons.mp mem with rfl | gate
  · exact Nat.lt_succ_self _
  · exact f.rows_proper (Nat.le_refl _) (.gate check.1 check.2) (by
      rw [Circuit.rows, gateRows_eq]; exact List.mem_map_of_mem gate)

theorem checkAt_mem (f : Circuit) (y : Int) : f.checkAt y ∈ f.checks := by
  rw [Circuit.checkAt, List.getD_eq_getElem?_getD]
  cases h : f.checks[y.toNat]?
  · exact List.mem_cons_self
  · exact List.mem_of_getElem? h

theorem inferenceDesign_proper (f : Circuit) : (inferenceDesign f).Proper :=
  List.forall_mem_map.mpr fun _ mem => ⟨result_lt mem, Nat.lt_succ_self _⟩

theorem inferenceDesign_solves :
    (inferenceDesign f).Solves v ↔ v f.size = true ∨ v f.out = true ∧ ∀ row ∈ f.rows, row.Holds v := by
  simp only [Design.Solves, inferenceDesign, Circuit.checks, Circuit.rows, gateRows_eq, List.forall_mem_map,
    List.forall_mem_cons, Row.Holds]
  cases v f.size
  · simp only [Bool.false_eq_true, false_or]; rfl
  · simp only [true_or, implies_true, and_self]

theorem passes (solves : (inferenceDesign f).Solves v) (b : Cell) : Passes f b v :=
  solves _ (List.mem_map_of_mem (checkAt_mem f b.y))

theorem satisfiable_iff : f.Satisfiable ↔ ∃ v, (inferenceDesign f).Solves v ∧ v f.size = false := by
  simp only [inferenceDesign_solves]
  constructor
  · rintro ⟨input, length, value⟩
    exact ⟨fun i => i < f.size && f.signal input i,
      .inr ⟨by simp [f.size_eq, f.signal_out length, value], f.rows_hold length fun i h => by simp [h]⟩, by simp⟩
  · rintro ⟨v, solves, strict⟩
    have ⟨out, gates⟩ := solves.resolve_left (by simp [strict])
    exact ⟨_, length_firstBits .., (f.value_firstBits gates).trans out⟩

theorem row_eq (h : b.y.toNat < (inferenceDesign f).rows.length) :
    (inferenceDesign f).row b.y = .check (f.checkAt b.y).1 (f.checkAt b.y).2 f.size := by
  rw [inferenceDesign, List.length_map] at h
  simp [Design.row, inferenceDesign, Circuit.checkAt, h]

/-- A block's state depends only on its column, and on its row's level to the west and to the east. -/
theorem wiring_congr (column : b.x.toNat ≤ f.size → u b.x.toNat = v b.x.toNat)
    (levels : ∀ x, x = b.x.toNat ∨ x = b.x.toNat + 1 →
      (Row.check (f.checkAt b.y).1 (f.checkAt b.y).2 f.size).level u x =
        (Row.check (f.checkAt b.y).1 (f.checkAt b.y).2 f.size).level v x) :
    (inferenceDesign f).wiring u b = (inferenceDesign f).wiring v b := by
  have guarded : ∀ {inside a b : Bool}, (inside = true → a = b) → (inside && a) = (inside && b) := by decide
  have signals : (inferenceDesign f).signals = f.size + 1 := rfl
  refine Sides.ext (guarded ?_) (guarded ?_) (guarded ?_) (guarded ?_) <;>
    simp only [within_iff, mem_rectangle, Cell.add_x, Cell.add_y, Int.add_zero] <;> intro inside
  · rw [row_eq (by omega), levels _ (by omega)]
  · rw [row_eq (by omega), levels _ (by omega)]
  · exact column (by omega)
  · exact column (by omega)

/-- In each solution, each block is in the state of a trial. -/
theorem exists_trial (solves : (inferenceDesign f).Solves v) (b : Cell) : ∃ own result other,
    Passes f b (trial f b own result other) ∧
      (inferenceDesign f).wiring (trial f b own result other) b = (inferenceDesign f).wiring v b := by
  have small := result_lt (checkAt_mem f b.y)
  have holds := passes solves b
  let limit := min b.x.toNat (f.checkAt b.y).2
  refine ⟨v b.x.toNat, v (f.checkAt b.y).2, !norBefore v (f.checkAt b.y).1 limit, ?_⟩
  generalize def_t : trial f b _ _ _ = t
  have own : t b.x.toNat = v b.x.toNat := by simp [← def_t, trial]
  have result : t (f.checkAt b.y).2 = v (f.checkAt b.y).2 := by simp only [← def_t, trial]; grind
  have excuse : b.x.toNat ≠ f.size → t f.size = true := by simp only [← def_t, trial]; grind
  have before : norBefore t (f.checkAt b.y).1 limit = norBefore v (f.checkAt b.y).1 limit := by
    rw [norBefore_congr (v := fun _ => !norBefore v (f.checkAt b.y).1 limit) fun i h => by
      rw [← def_t, trial, if_neg (by omega), if_neg (by omega), if_neg (by omega)]]
    cases h : norBefore v (f.checkAt b.y).1 limit
    · simp [norBefore] at h ⊢; grind
    · simp [norBefore]
  have passes : Passes f b t := by
    by_cases last : b.x.toNat = f.size
    · rw [show limit = (f.checkAt b.y).2 by omega] at before
      rwa [Passes, ← last, own, result, before, last]
    · exact .inl (excuse last)
  refine ⟨passes, wiring_congr (fun _ => own) fun x hx => ?_⟩
  by_cases past : f.size < x
  · rw [(Row.check_level small past).mpr passes, (Row.check_level small past).mpr holds]
  simp only [Row.level, decide_eq_false past, result]
  split
  · rw [show limit = b.x.toNat by omega] at before
    rcases hx with rfl | rfl
    · exact before
    · rw [Row.norBefore_succ, Row.norBefore_succ, before, own]
  · rw [show limit = (f.checkAt b.y).2 by omega] at before
    rw [before]; rfl

/-- In the excuse's column, a block has one state while the excuse is false. -/
theorem wiring_strict (column : b.x.toNat = f.size) (hu : Passes f b u) (hv : Passes f b v)
    (strictU : u f.size = false) (strictV : v f.size = false) :
    (inferenceDesign f).wiring u b = (inferenceDesign f).wiring v b := by
  have := result_lt (checkAt_mem f b.y)
  refine wiring_congr (fun _ => by rw [column, strictU, strictV]) fun x hx => ?_
  rw [Row.level, Row.level, if_neg (by omega), if_neg (by omega), hu.resolve_left (by simp [strictU]),
    hv.resolve_left (by simp [strictV])]
  simp

/-- If the circuit is satisfiable, each trial's state occurs in a solution. -/
theorem exists_solution_of_trial (satisfiable : f.Satisfiable) {own result other : Bool}
    (kept : Passes f b (trial f b own result other)) : ∃ v, (inferenceDesign f).Solves v ∧
      (inferenceDesign f).wiring v b = (inferenceDesign f).wiring (trial f b own result other) b := by
  cases excuse : trial f b own result other f.size
  · obtain ⟨v, solves, strict⟩ := satisfiable_iff.mp satisfiable
    exact ⟨v, solves, wiring_strict (by simp only [trial] at excuse; grind) (passes solves b) kept strict excuse⟩
  · exact ⟨_, inferenceDesign_solves.mpr (.inl excuse), rfl⟩

namespace TileSet

variable {T : TileSet} {c : Cell}

theorem layout_congr {d : Design} (same : d.wiring u (T.blockAt d c) = d.wiring v (T.blockAt d c)) :
    T.layout d u c = T.layout d v c := by
  simp only [blockAt, flatten] at same
  simp only [layout, Floor.mines, choice, expand, flatten, same]

theorem layout_settled (solves : (inferenceDesign f).Solves v) (settled : T.settled f c = true) :
    T.layout (inferenceDesign f) v c = T.excused f c := by
  obtain ⟨own, result, other, kept, same⟩ := exists_trial solves (T.blockAt (inferenceDesign f) c)
  rw [← layout_congr same, of_decide_eq_true settled own result other kept]

theorem all_true_solves (f : Circuit) : (inferenceDesign f).Solves fun _ => true :=
  inferenceDesign_solves.mpr (.inl rfl)

variable (valid : T.Valid)
include valid

/-- Settling removes no layout. -/
theorem isLayout_inference (quiet : T.Silent) (solves : (inferenceDesign f).Solves v) :
    IsLayout T.frame.rule (T.inferenceBoard f) (T.layout (inferenceDesign f) v) :=
  (isLayout valid (inferenceDesign_proper f) solves).settle fun c covered settled =>
    have same := layout_settled solves settled
    ⟨same, fun safe => (discreet valid (inferenceDesign_proper f) quiet c covered _ _ solves (all_true_solves f)
      (same.trans safe) safe).resolve_right (by simp [inferenceDesign])⟩

/-- Some cell stays covered that is safe whenever the excuse is true. -/
theorem exists_witness (witnessed : T.Witnessed) (f : Circuit) : ∃ c, (T.inferenceBoard f).Covered c ∧
    ∀ v, (inferenceDesign f).Solves v → v f.size = true → T.layout (inferenceDesign f) v c = false := by
  obtain ⟨q, mem, c, own, covered, mine, safe⟩ := witnessed
  let d := inferenceDesign f
  let b : Cell := ⟨f.size, (0 : Nat)⟩
  have column : f.size < d.signals := Nat.lt_succ_self _
  have first : 0 < d.rows.length := Nat.succ_pos _
  have row : d.row (0 : Nat) = .check [] f.out f.size := rfl
  have size := f.size_eq.1
  have entry : d.entry b = .nor := by rw [Design.entry_inner column first, row]; simp [Row.entry, size]
  have tile : (T.floor d).tile (T.place b q) = T.tileAt .nor q :=
    (flatten_place (fun b => T.tileAt (d.entry b)) b mem).trans (by rw [entry])
  rw [← tile] at covered
  have layout : ∀ v, T.layout d v ((T.floor d).place (T.place b q) c) =
      T.frame.mine ((T.tileAt .nor q).caseFor (T.state .nor (d.wiring v b) q)) c := fun v => by
    rw [layout_own valid (inside_of_covered valid own covered) own, choice, arrange, expand,
      flatten_place _ b mem, flatten_place _ b mem, entry]
  have excused : ∀ v, d.Solves v → v f.size = true → T.layout d v ((T.floor d).place (T.place b q) c) = false :=
    fun v solves excuse => (layout v).trans <| safe _
      (Entry.mem_rows.mpr (entry ▸ d.allows_wiring (inferenceDesign_proper f) solves b))
      (by rw [Design.wiring_inner column first]; exact excuse)
  refine ⟨_, covered_settle.mpr ⟨(covered_iff valid own).mpr covered, decide_eq_false fun settled => ?_⟩, excused⟩
  rw [blockAt, (Floor.locate (floor_valid valid _) _ own).1, flatten_place _ b mem] at settled
  have check : f.checkAt b.y = ([], f.out) := rfl
  have result : trial f b false true false f.out = true := by
    rw [trial, check, if_neg (by simp only [b]; omega), if_neg (by omega), if_pos rfl]
  have strict : trial f b false true false f.size = false := if_pos rfl
  have wiring : d.wiring (trial f b false true false) b = .none := by
    rw [Design.wiring_inner column first, row, Row.level, Row.level, if_neg (by omega), if_neg (by omega),
      result, strict]
    rfl
  have := settled false true false (.inr result)
  rw [layout, wiring, mine, TileSet.excused, excused _ (all_true_solves f) rfl] at this
  cases this

theorem inference (parsimonious : T.Parsimonious) (quiet : T.Silent) (witnessed : T.Witnessed) :
    Inference T.frame.rule T.inferenceBoard := by
  refine ⟨T.small (design := inferenceDesign) 2 fun f => by simp [inferenceDesign, Circuit.checks, Circuit.size]; omega,
    fun f => ⟨⟨_, isLayout_inference valid quiet (all_true_solves f)⟩, fun unsatisfiable => ?_, ?_⟩⟩
  · obtain ⟨c, covered, safe⟩ := exists_witness valid witnessed f
    refine ⟨c, covered, fun mines fits _ => ?_⟩
    obtain ⟨v, solves, rfl⟩ := (realises valid (inferenceDesign_proper f) parsimonious).onto _ fits.of_settle
    exact safe v solves (Bool.of_not_eq_false fun strict => unsatisfiable (satisfiable_iff.mpr ⟨v, solves, strict⟩))
  · intro satisfiable c covered value
    by_cases usual : T.excused f c = value
    · exact ⟨_, isLayout_inference valid quiet (all_true_solves f), usual⟩
    have varies := of_decide_eq_false (covered_settle.mp covered).2
    simp only [Classical.not_forall] at varies
    obtain ⟨own, result, other, kept, differs⟩ := varies
    obtain ⟨v, solves, same⟩ := exists_solution_of_trial satisfiable kept
    refine ⟨_, isLayout_inference valid quiet solves, ?_⟩
    rw [layout_congr same, Bool.eq_not.mpr differs, Bool.eq_not.mpr usual, Bool.not_not]

end TileSet

end Minesweeper
