(* S4a. The recipe's exp (docs/spec/mucore.md, section 3) is within 0.84 ulp of e^x on its whole domain.

   e^x is Coq's own, defined by its series, so no libm is trusted. Gappa bounds the roundings of Horner's
   scheme, Interval bounds the truncation, and Coq checks both. *)

From Coq Require Import Reals Lra Lia ZArith.
From Flocq Require Import Core Mult_error.
From Gappa Require Import Gappa_tactic.
From Interval Require Import Tactic.
Open Scope R_scope.

Notation round64 := (round radix2 (FLT_exp (-1074) 53) ZnearestE).
Notation round32 := (round radix2 (FLT_exp (-149) 24) ZnearestE).
Notation ulp32 := (ulp radix2 (FLT_exp (-149) 24)).

Definition log2_e : R := 0x1.71547652b82fep+0.
Definition ln_2 : R := 0x1.62e42fefa39efp-1.

Definition exponent (x : R) : Z := (Ztrunc (round64 (round64 (x * log2_e) + 128.5)) - 128)%Z.
Definition reduced (x : R) : R := round64 (x - round64 (IZR (exponent x) * ln_2)).

Definition horner (r : R) : R :=
  let step p c := round64 (round64 (p * r) + c) in
  let p := round64 (1 / 5040) in
  let p := step p (round64 (1 / 720)) in
  let p := step p (round64 (1 / 120)) in
  let p := step p (round64 (1 / 24)) in
  let p := step p (round64 (1 / 6)) in
  let p := step p (round64 (1 / 2)) in
  step (step p 1) 1.

Definition recipe (x : R) : R := round32 (round64 (horner (reduced x) * bpow radix2 (exponent x))).

Definition taylor (r : R) : R :=
  ((((((1 / 5040 * r + 1 / 720) * r + 1 / 120) * r + 1 / 24) * r + 1 / 6) * r + 1 / 2) * r + 1) * r + 1.

Local Instance precision24 : Prec_gt_0 24 := eq_refl.
Local Instance precision53 : Prec_gt_0 53 := eq_refl.

Lemma small_rounding v : -512 <= v <= 512 -> -1e-13 <= round64 v - v <= 1e-13.
Proof.
  intros H. assert (Hgappa : Rabs (round64 v - v) <= 1 / 17592186044416) by gappa.
  apply Rabs_le_inv in Hgappa. lra.
Qed.

Lemma exponent_is_nearest x : -87 <= x <= 88 ->
  (-126 <= exponent x <= 127)%Z /\ -0.50001 <= x * log2_e - IZR (exponent x) <= 0.50001.
Proof.
  intros Hx. assert (Hscaled : -125.6 <= x * log2_e <= 127) by (unfold log2_e; lra).
  pose proof (small_rounding (x * log2_e) ltac:(lra)).
  pose proof (small_rounding (round64 (x * log2_e) + 128.5) ltac:(lra)).
  assert (Hnear : -0.50001 <= x * log2_e - IZR (exponent x) <= 0.50001).
  { unfold exponent. set (t := round64 (_ + 128.5)) in *. rewrite minus_IZR, Ztrunc_floor by lra.
    pose proof (Zfloor_lb t). pose proof (Zfloor_ub t). lra. }
  split; [| exact Hnear].
  assert (-127 < exponent x < 128)%Z by (split; apply lt_IZR; lra). lia.
Qed.

Lemma reduction x : -87 <= x <= 88 ->
  -355 / 1024 <= reduced x <= 355 / 1024 /\ -1e-12 <= reduced x - (x - IZR (exponent x) * ln 2) <= 1e-12.
Proof.
  intros Hx. destruct (exponent_is_nearest x Hx) as [[Hlow%IZR_le Hhigh%IZR_le] Hnear].
  unfold reduced. set (k := IZR (exponent x)) in *.
  assert (Hconstant : -1e-13 <= k * (ln 2 - ln_2) <= 1e-13) by (unfold ln_2; interval with (i_prec 70)).
  assert (Hrest : -0.3466 <= x - k * ln_2 <= 0.3466) by (unfold ln_2, log2_e in *; lra).
  pose proof (small_rounding (k * ln_2) ltac:(lra)).
  pose proof (small_rounding (x - round64 (k * ln_2)) ltac:(lra)). lra.
Qed.

Lemma horner_rounding r : -355 / 1024 <= r <= 355 / 1024 -> -1e-14 <= horner r - taylor r <= 1e-14.
Proof.
  intros Hr. assert (Hgappa : Rabs (horner r - taylor r) <= 1 / 1125899906842624).
  { unfold horner, taylor. gappa. }
  apply Rabs_le_inv in Hgappa. lra.
Qed.

Lemma truncation r : -355 / 1024 <= r <= 355 / 1024 -> Rabs (taylor r * exp (- r) - 1) <= 8e-9.
Proof. intros Hr. unfold taylor. interval with (i_bisect r, i_taylor r, i_degree 10, i_prec 60). Qed.

(* Before the last rounding, the relative error is at most 10^-8. *)
Lemma before_rounding x : -87 <= x <= 88 ->
  Rabs (horner (reduced x) * bpow radix2 (exponent x) - exp x) <= 1e-8 * exp x.
Proof.
  intros Hx. destruct (reduction x Hx) as [Hr Hslip]. set (r := reduced x) in *.
  pose proof (horner_rounding r Hr) as Hrounding. pose proof (Rabs_le_inv _ _ (truncation r Hr)) as Htruncation.
  set (slip := r - _) in Hslip. set (rounding := horner r - _) in Hrounding.
  set (cut := taylor r * _ - 1) in Htruncation.
  replace (horner r * _ - exp x) with (((1 + cut + rounding * exp (- r)) * exp slip - 1) * exp x).
  - rewrite Rabs_mult, (Rabs_pos_eq (exp x)) by apply Rlt_le, exp_pos.
    apply Rmult_le_compat_r; [apply Rlt_le, exp_pos |].
    clearbody cut rounding slip r. interval with (i_prec 60).
  - replace (bpow radix2 (exponent x)) with (exp (- r) * exp slip * exp x); [unfold cut, rounding; ring |].
    rewrite bpow_exp, <- !exp_plus. f_equal. unfold slip. simpl. ring.
Qed.

Lemma scaling_is_exact x : -87 <= x <= 88 ->
  let y := horner (reduced x) * bpow radix2 (exponent x) in round64 y = y.
Proof.
  intros Hx. destruct (reduction x Hx) as [Hr _]. destruct (exponent_is_nearest x Hx) as [Hk _].
  set (r := reduced x) in *. clearbody r.
  apply round_generic; [apply valid_rnd_N |]. apply mult_bpow_exact_FLT.
  - apply generic_format_round; [now apply FLT_exp_valid | apply valid_rnd_N].
  - assert (0 <= mag radix2 (horner r))%Z; [| lia]. apply mag_ge_bpow.
    assert (0.55 <= taylor r) by (unfold taylor; interval with (i_prec 60)).
    pose proof (horner_rounding r Hr). rewrite Rabs_pos_eq; simpl; lra.
Qed.

Theorem exp_error x : -87 <= x <= 88 -> Rabs (recipe x - exp x) <= 0.84 * ulp32 (exp x).
Proof.
  intros Hx. unfold recipe. rewrite (scaling_is_exact x Hx).
  pose proof (Rabs_le_inv _ _ (before_rounding x Hx)) as Hy. set (y := horner _ * _) in *.
  assert (Hulp : 1e-8 * exp x <= 0.17 * ulp32 (exp x)).
  { pose proof (ulp_FLT_gt radix2 (-149) 24 (exp x)) as H. pose proof (exp_pos x).
    rewrite Rabs_pos_eq in H by lra. change (bpow radix2 (- (24))) with (/ 16777216) in H. lra. }
  (* y rounds to a number no farther from y than the rounding of e^x is. *)
  assert (Hnearest : Rabs (round32 y - y) <= Rabs (round32 (exp x) - y)).
  { apply (round_N_pt radix2 (FLT_exp (-149) 24)), generic_format_round; auto with typeclass_instances. }
  pose proof (Rabs_le_inv _ _ (error_le_half_ulp radix2 (FLT_exp (-149) 24) (fun z => negb (Z.even z)) (exp x))).
  assert (Hlast : Rabs (round32 y - y) <= 0.67 * ulp32 (exp x)).
  { apply (Rle_trans _ _ _ Hnearest), Rabs_le. lra. }
  apply Rabs_le_inv in Hlast. apply Rabs_le. lra.
Qed.

(* round32 has no largest number, so this shows that the result is finite in binary32, and normal too. *)
Theorem exp_range x : -87 <= x <= 88 -> bpow radix2 (-126) <= recipe x <= bpow radix2 127.
Proof.
  intros Hx. unfold recipe. rewrite (scaling_is_exact x Hx).
  pose proof (Rabs_le_inv _ _ (before_rounding x Hx)).
  assert (1.3e-38 <= exp x <= 1.66e38) by interval with (i_prec 60).
  split; [apply round_ge_generic | apply round_le_generic]; auto with typeclass_instances;
    try (apply generic_format_FLT_bpow; easy); set (y := horner _ * _) in *; simpl; lra.
Qed.
