import Proof.Coin
import Proof.Correct

/-! Winning without a guess is coNP-hard: the verdict guards all free signals, and is false in the hidden
layout. The player can be sure of that just when no input satisfies the circuit. -/

namespace Minesweeper

open Circuit

def solvablePeeks (f : Circuit) : List (Nat × Nat) := (f.coin :: List.range f.inputs).map (f.verdict, ·)

def solvableDesign (f : Circuit) : Design := f.coinDesign 0 (solvablePeeks f)

def hiddenDraw (f : Circuit) : Draw := (List.replicate f.inputs false, [], true)

def TileSet.solvableBoard (T : TileSet) (f : Circuit) : Position := T.board (solvableDesign f)

def TileSet.hidden (T : TileSet) (f : Circuit) : Cell → Bool :=
  T.layout (solvableDesign f) (f.coinSignal 0 (hiddenDraw f))

variable {f : Circuit}

theorem solvableDesign_peek {guard shown : Nat} : .peek guard shown ∈ (solvableDesign f).rows ↔
    guard = f.verdict ∧ (shown = f.coin ∨ shown < f.inputs) := by
  simp [solvableDesign, coinDesign_peek, solvablePeeks]; grind

theorem solvableDesign_proper (f : Circuit) : (solvableDesign f).Proper :=
  coinDesign_proper <| by
    have := f.size_eq
    simp only [solvablePeeks, List.forall_mem_map, List.forall_mem_cons, List.mem_range, Row.Proper, verdict, coin]
    refine ⟨?_, fun _ _ => ?_⟩ <;> omega

theorem winnable_of_unsatisfiable (unsatisfiable : ¬f.Satisfiable) :
    Winnable (solvableDesign f) (f.coinSignal 0) (draws f.inputs 0) := by
  intro set subset blind a b ha hb
  have lengths := fun x h => mem_draws.mp (subset x h)
  have never : ∀ x, set x → f.value x.1 = false := fun x h =>
    Bool.eq_false_iff.mpr fun value => unsatisfiable ⟨_, (lengths x h).1, value⟩
  have shown := fun i h => blind _ i (solvableDesign_peek.mpr ⟨rfl, h⟩)
    (fun x y hx hy => by simp [coinSignal_verdict, never x hx, never y hy]) a b ha hb
  refine Prod.ext (bits_ext (lengths a ha).1 (lengths b hb).1 fun i h => ?_)
    (Prod.ext (bits_ext (lengths a ha).2 (lengths b hb).2 (by simp)) ?_)
  · simpa only [coinSignal_input (lengths a ha).1 h, coinSignal_input (lengths b hb).1 h] using shown i (.inr h)
  · simpa only [coinSignal_coin] using shown _ (.inl rfl)

theorem TileSet.solvable {T : TileSet} (valid : T.Valid) (playable : T.Playable) :
    Solvable T.frame.rule T.solvableBoard T.hidden := by
  refine ⟨T.small 4 fun f => ?_, hasCounter playable.counted _, fun f => ?_⟩
  · have := f.length_rows; have := f.size_eq
    simp [solvableDesign, coinDesign, solvablePeeks]; omega
  have plays := plays valid (solvableDesign_proper f) playable
  have listed := coinDesign_solutions f 0 (solvablePeeks f)
  have layouts := fun m => plays.toRealises.isLayout_iff listed (mines := m)
  have hidden : hiddenDraw f ∈ draws f.inputs 0 := by simp [mem_draws, hiddenDraw]
  have fits := plays.isLayout _ (listed.solves _ hidden)
  refine ⟨fits, ?_, fun unsatisfiable => ?_⟩
  · rintro solved ⟨input, length, value⟩
    have other : (input, [], false) ∈ draws f.inputs 0 := mem_draws.mpr ⟨length, rfl⟩
    have stuck := plays.stuck listed (set := (· ∈ draws f.inputs 0)) (fun _ => id) fun guard shown peek steady => by
      simpa [(solvableDesign_peek.mp peek).1, coinSignal_verdict, hiddenDraw, value] using steady _ _ hidden other
    rw [← funext fun m => propext (layouts m)] at stuck
    simpa [hiddenDraw] using plays.toRealises.injective listed _ hidden _ other
      (stuck.needs_guess plays.counted fits (plays.isLayout _ (listed.solves _ other)) solved (by simp [Shows]))
  · obtain ⟨strategy, wins⟩ := plays.wins_of_winnable listed (List.Subset.refl _)
      (winnable_of_unsatisfiable unsatisfiable)
    refine needsNoGuess_of_wins plays.counted fits strategy [] (by simp [Shows]) fun m fits _ => ?_
    obtain ⟨x, mem, rfl⟩ := (layouts m).mp fits
    exact wins x mem _

end Minesweeper
