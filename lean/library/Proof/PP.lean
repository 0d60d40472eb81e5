import Proof.Circuits
import Proof.Correct

/-! Best play is PP-hard: whoever guesses the output may peek at every input. -/

namespace Minesweeper

def ppDesign (f : Circuit) : Design := ⟨f.size, f.rows ++ (List.range f.inputs).map (.peek f.out)⟩

def TileSet.ppBoard (T : TileSet) (f : Circuit) : Position := T.board (ppDesign f)

variable (f : Circuit)

theorem ppDesign_proper : (ppDesign f).Proper :=
  List.forall_mem_append.mpr ⟨f.rows_proper (Nat.le_refl _), by
    have := f.size_eq; simp [Row.Proper, ppDesign]; omega⟩

theorem ppDesign_peek {guard shown : Nat} :
    .peek guard shown ∈ (ppDesign f).rows ↔ shown < f.inputs ∧ f.out = guard := by
  simp [ppDesign]

theorem ppDesign_solutions : Enumerates (ppDesign f) (allInputs f.inputs) f.signal where
  nodup := nodup_allInputs _
  solves _ mem :=
    List.forall_mem_append.mpr ⟨f.rows_hold (mem_allInputs.mp mem) fun _ _ => rfl, by simp [Row.Holds]⟩
  onto v solves := ⟨firstBits f.inputs v, by simp [mem_allInputs],
    fun _ => f.signal_firstBits (List.forall_mem_append.mp solves).1⟩
  injective a ha b hb same := f.input_ext (mem_allInputs.mp ha) (mem_allInputs.mp hb) fun i h =>
    same i (by have := f.size_eq; simp only [ppDesign]; omega)

/-- A player who bets on one value of the output wins all inputs that give it. -/
theorem winnable_giving (value : Bool) : Winnable (ppDesign f) f.signal (f.giving value) := by
  intro set subset blind a b ha hb
  have gives := fun x h => f.mem_giving.mp (subset x h)
  refine f.input_ext (gives a ha).1 (gives b hb).1 fun i h =>
    blind f.out i ((ppDesign_peek f).mpr ⟨h, rfl⟩) (fun x y hx hy => ?_) a b ha hb
  rw [f.signal_out (gives x hx).1, f.signal_out (gives y hy).1, (gives x hx).2, (gives y hy).2]

/-- Nobody wins two inputs that give different values. -/
theorem giving_of_winnable {ws : List (List Bool)} (subset : ws ⊆ allInputs f.inputs)
    (winnable : Winnable (ppDesign f) f.signal ws) : ∃ value, ws ⊆ f.giving value := by
  have length := fun x h => mem_allInputs.mp (@subset x h)
  have steady : Steady f.signal (· ∈ ws) f.out := Classical.byContradiction fun varies =>
    varies fun a b ha hb => congrArg (f.signal · f.out) <| winnable (· ∈ ws) (fun _ => id)
      (fun _ _ peek steady => (varies (((ppDesign_peek f).mp peek).2 ▸ steady)).elim) a b ha hb
  cases ws with
  | nil => exact ⟨true, by simp⟩
  | cons first _ => exact ⟨f.signal first f.out, fun x h =>
      f.mem_giving.mpr ⟨length x h, f.signal_out (length x h) ▸ steady x first h (by simp)⟩⟩

theorem TileSet.pp {T : TileSet} (valid : T.Valid) (playable : T.Playable) : PP T.frame.rule T.ppBoard := by
  refine ⟨T.small 1 fun f => by have := f.length_rows; simp [ppDesign]; omega,
    hasCounter playable.counted _, fun f => ?_⟩
  have plays := plays valid (ppDesign_proper f) playable
  have listed := ppDesign_solutions f
  have atMost : ∀ strategy won, Scores T.frame.rule (T.ppBoard f) strategy won →
      won ≤ max (f.count false) (f.count true) := fun _ _ scores => by
    obtain ⟨ws, subset, nodup, rfl, winnable⟩ := plays.winnable_of_scores listed scores
    obtain ⟨value, subset⟩ := giving_of_winnable f subset winnable
    have := f.count_eq value ▸ length_le_of_subset nodup subset
    cases value <;> omega
  refine ⟨length_allInputs _ ▸ plays.toRealises.count listed, ?_, atMost⟩
  obtain ⟨value, best⟩ : ∃ value, f.count value = max (f.count false) (f.count true) := by
    rw [Bool.exists_bool]; omega
  obtain ⟨strategy, won, scores, atLeast⟩ := plays.scores_of_winnable listed List.filter_sublist.subset
    (f.nodup_giving value) (winnable_giving f value)
  exact ⟨strategy, Nat.le_antisymm (atMost _ _ scores) (best ▸ f.count_eq value ▸ atLeast) ▸ scores⟩

end Minesweeper
