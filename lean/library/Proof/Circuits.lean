import Proof.Realise

/-! A circuit as the first rows and signals of a design. -/

namespace Minesweeper

def gateRows (start : Nat) : List (List Nat) → List Row
  | [] => []
  | gate :: gates => .gate gate start :: gateRows (start + 1) gates

def run (input : List Bool) (gates : List (List Nat)) : List Bool :=
  gates.foldl (fun signals gate => signals ++ [nor signals gate]) input

variable {input : List Bool} {gates : List (List Nat)} {v : Nat → Bool} {i : Nat}

theorem run_cons (gate : List Nat) : run input (gate :: gates) = run (input ++ [nor input gate]) gates := rfl

theorem length_run : (run input gates).length = input.length + gates.length := by
  induction gates generalizing input with
  | nil => rfl
  | cons gate gates ih => simp [run_cons, ih]; omega

theorem getD_run (h : i < input.length) : (run input gates).getD i false = input.getD i false := by
  induction gates generalizing input with
  | nil => rfl
  | cons gate gates ih => rw [run_cons, ih (by simp; omega)]; simp [List.getElem?_append_left h]

theorem nor_eq (same : ∀ i < input.length, v i = input.getD i false) (gate : List Nat) :
    nor input gate = norBefore v gate input.length := by
  unfold nor norBefore
  congr 1; funext i
  by_cases h : i < input.length <;> simp [h, same]

theorem gateRows_hold (same : ∀ i < input.length + gates.length, v i = (run input gates).getD i false) :
    ∀ row ∈ gateRows input.length gates, row.Holds v := by
  induction gates generalizing input with
  | nil => simp [gateRows]
  | cons gate gates ih =>
    refine List.forall_mem_cons.mpr ⟨?_, ?_⟩
    · rw [Row.Holds, ← nor_eq fun i h => (same i (by omega)).trans (getD_run h), same _ (by simp), run_cons,
        getD_run (by simp)]
      simp
    · simpa using @ih (input ++ [nor input gate]) fun i h => same i (by simp at *; omega)

theorem run_firstBits {start : Nat} (holds : ∀ row ∈ gateRows start gates, row.Holds v) :
    run (firstBits start v) gates = firstBits (start + gates.length) v := by
  induction gates generalizing start with
  | nil => rfl
  | cons gate gates ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp holds
    have next : firstBits start v ++ [nor (firstBits start v) gate] = firstBits (start + 1) v := by
      rw [nor_eq fun i h => (getD_firstBits v (by simpa using h)).symm, length_firstBits, ← first]
      simp [firstBits, List.range_succ]
    rw [run_cons, next, ih rest, List.length_cons]; congr 1; omega

theorem mem_gateRows {start : Nat} {row : Row} (mem : row ∈ gateRows start gates) :
    ∃ operands result, row = .gate operands result ∧ result < start + gates.length := by
  induction gates generalizing start with
  | nil => simp [gateRows] at mem
  | cons gate gates ih =>
    rcases List.mem_cons.mp mem with rfl | later
    · exact ⟨_, _, rfl, by simp⟩
    · obtain ⟨_, _, rfl, _⟩ := ih later
      exact ⟨_, _, rfl, by simp; omega⟩

theorem length_gateRows (start : Nat) : (gateRows start gates).length = gates.length := by
  induction gates generalizing start <;> simp [gateRows, *]

namespace Circuit

variable (f : Circuit)

/-- The number of the output's signal, which is the last. -/
def out : Nat := f.inputs + f.gates.length

def rows : List Row := gateRows f.inputs (f.gates ++ [f.output])

def signal (input : List Bool) (i : Nat) : Bool := (run input (f.gates ++ [f.output])).getD i false

theorem size_eq : f.size = f.out + 1 ∧ f.inputs ≤ f.out := ⟨rfl, Nat.le_add_right ..⟩

theorem length_rows : f.rows.length + f.inputs = f.size := by simp [rows, length_gateRows, size]; omega

theorem rows_proper {signals : Nat} (enough : f.size ≤ signals) : ∀ row ∈ f.rows, row.Proper signals := by
  intro row mem
  obtain ⟨_, _, rfl, _⟩ := mem_gateRows mem
  simp only [Row.Proper, size, List.length_append, List.length_singleton] at *; omega

@[simp] theorem no_peek (guard shown : Nat) : .peek guard shown ∉ f.rows := fun mem => by
  simpa using mem_gateRows mem

variable {f}

theorem signal_input (length : input.length = f.inputs) (h : i < f.inputs) :
    f.signal input i = input.getD i false := getD_run (length ▸ h)

theorem signal_out (length : input.length = f.inputs) : f.signal input f.out = f.value input := by
  have : f.out = (run input f.gates).length := by rw [length_run, length, out]
  rw [signal, this]
  simp [run, value]

theorem rows_hold (length : input.length = f.inputs) (same : ∀ i < f.size, v i = f.signal input i) :
    ∀ row ∈ f.rows, row.Holds v := by
  rw [rows, ← length]
  exact gateRows_hold fun i h => same i (by simp [size] at *; omega)

theorem signal_firstBits (holds : ∀ row ∈ f.rows, row.Holds v) (h : i < f.size) :
    f.signal (firstBits f.inputs v) i = v i := by
  rw [signal, run_firstBits holds, getD_firstBits _ (by simp [size] at *; omega)]

theorem value_firstBits (holds : ∀ row ∈ f.rows, row.Holds v) : f.value (firstBits f.inputs v) = v f.out := by
  rw [← signal_out (length_firstBits ..), signal_firstBits holds (i := f.out) (Nat.lt_succ_self _)]

theorem input_ext {a b : List Bool} (ha : a.length = f.inputs) (hb : b.length = f.inputs)
    (same : ∀ i < f.inputs, f.signal a i = f.signal b i) : a = b :=
  bits_ext ha hb fun i h => by rw [← signal_input ha h, same i h, signal_input hb h]

/-- The inputs that give a value. -/
def giving (f : Circuit) (value : Bool) : List (List Bool) := (allInputs f.inputs).filter (f.value · == value)

theorem mem_giving {value : Bool} : input ∈ f.giving value ↔ input.length = f.inputs ∧ f.value input = value := by
  simp [giving, mem_allInputs]

theorem nodup_giving (value : Bool) : (f.giving value).Nodup := (nodup_allInputs _).filter _

theorem count_eq (value : Bool) : f.count value = (f.giving value).length := List.countP_eq_length_filter

end Circuit

end Minesweeper
