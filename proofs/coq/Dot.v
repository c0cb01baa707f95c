(* S4b. The error of the dot product in IEEE 754 binary32, underflow included. *)

From Coq Require Import Reals Lra Lia List ZArith.
From Flocq Require Import Core Relative Plus_error BinarySingleNaN Binary Bits.
Import ListNotations.
Open Scope R_scope.

Notation value := (B2R 24 128).
Notation finite x := (is_finite 24 128 x = true).
Notation round32 := (round radix2 (FLT_exp (-149) 24) ZnearestE).

(* The loop: from +0, in order, each product rounded before it is added. *)
Definition accumulate (sum : binary32) (p : binary32 * binary32) : binary32 :=
  b32_plus mode_NE sum (b32_mult mode_NE (fst p) (snd p)).
Definition dot (pairs : list (binary32 * binary32)) : binary32 :=
  fold_left accumulate pairs (B754_zero 24 128 false).

Definition product (p : binary32 * binary32) : R := value (fst p) * value (snd p).
Definition exact pairs : R := fold_left (fun sum p => sum + product p) pairs 0.
Definition magnitude pairs : R := fold_left (fun sum p => sum + Rabs (product p)) pairs 0.

Definition u : R := bpow radix2 (-24).     (* the unit roundoff *)
Definition eta : R := bpow radix2 (-150).  (* half the least subnormal *)

Local Instance precision_positive : Prec_gt_0 24 := eq_refl.

Lemma half_bpow e : / 2 * bpow radix2 e = bpow radix2 (-1 + e).
Proof. now rewrite bpow_plus. Qed.

Lemma overflow_is_infinite (x : binary32) s :
  B2FF 24 128 x = binary_overflow 24 128 mode_NE s -> ~ finite x.
Proof. destruct x; discriminate. Qed.

Lemma finite_product x y :
  finite (b32_mult mode_NE x y) -> value (b32_mult mode_NE x y) = round32 (value x * value y).
Proof.
  intros F. generalize (Bmult_correct 24 128 eq_refl eq_refl binop_nan_pl32 mode_NE x y).
  destruct Rlt_bool; intros H; [apply H | now apply overflow_is_infinite in H].
Qed.

Lemma finite_sum x y : finite (b32_plus mode_NE x y) ->
  finite x /\ finite y /\ value (b32_plus mode_NE x y) = round32 (value x + value y).
Proof.
  intros F.
  assert (finite x /\ finite y) as [Fx Fy].
  { destruct x as [| [] | |], y as [| [] | |]; try (split; reflexivity); discriminate F. }
  repeat split; trivial. generalize (Bplus_correct 24 128 eq_refl eq_refl binop_nan_pl32 mode_NE x y Fx Fy).
  destruct Rlt_bool; intros [H _]; [exact H | now apply overflow_is_infinite in H].
Qed.

(* A product may underflow, which costs eta. *)
Lemma product_error x : Rabs (round32 x - x) <= u * Rabs x + eta.
Proof.
  destruct (error_N_FLT radix2 (-149) 24 eq_refl (fun z => negb (Z.even z)) x) as (d & e & Hd & He & _ & ->).
  rewrite half_bpow in Hd, He. replace (x * (1 + d) + e - x) with (d * x + e) by ring.
  eapply Rle_trans; [apply Rabs_triang |]. rewrite Rabs_mult.
  apply Rplus_le_compat; [apply Rmult_le_compat_r; [apply Rabs_pos | exact Hd] | exact He].
Qed.

(* A sum that underflows is exact. *)
Lemma sum_error (x y : binary32) :
  Rabs (round32 (value x + value y) - (value x + value y)) <= u * Rabs (value x + value y).
Proof.
  destruct (FLT_plus_error_N_ex radix2 (-149) 24 (fun z => negb (Z.even z)) (value x) (value y))
    as (d & Hd & ->); try apply (generic_format_B2R 24 128).
  set (s := value x + value y). replace (s * (1 + d) - s) with (d * s) by ring.
  rewrite Rabs_mult. apply Rmult_le_compat_r; [apply Rabs_pos |].
  eapply Rle_trans; [exact Hd |]. eapply Rle_trans; [apply u_rod1pu_ro_le_u_ro |].
  unfold u_ro. rewrite half_bpow. apply Rle_refl.
Qed.

Lemma exact_le_magnitude pairs : Rabs (exact pairs) <= magnitude pairs.
Proof.
  unfold exact, magnitude. induction pairs using rev_ind; [simpl; rewrite Rabs_R0; lra |].
  rewrite !fold_left_app. simpl. eapply Rle_trans; [apply Rabs_triang | lra].
Qed.

(* One turn of the loop, in real numbers: g is (1 + u)^n. *)
Lemma turn g n size true_sum sum p rounded next :
  1 + u <= g -> Rabs true_sum <= size ->
  Rabs (sum - true_sum) <= (g - 1) * size + n * eta * g ->
  Rabs (rounded - p) <= u * Rabs p + eta ->
  Rabs (next - (sum + rounded)) <= u * Rabs (sum + rounded) ->
  Rabs (next - (true_sum + p)) <= ((1 + u) * g - 1) * (size + Rabs p) + (n + 1) * eta * ((1 + u) * g).
Proof.
  intros Hg Hsize Hsum Hp Hnext.
  assert (Hu : 0 < u) by apply bpow_gt_0. assert (Heta : 0 < eta) by apply bpow_gt_0.
  set (carried := (g - 1) * (size + Rabs p) + (n + 1) * eta * g).
  assert (Hcarried : Rabs (sum + rounded - (true_sum + p)) <= carried).
  { assert (u * Rabs p + eta <= (g - 1) * Rabs p + eta * g) by (pose proof (Rabs_pos p); nra).
    apply Rabs_le_inv in Hsum, Hp. apply Rabs_le. unfold carried. lra. }
  assert (Hlarge : Rabs (sum + rounded) <= size + Rabs p + carried).
  { pose proof (Rabs_le_inv _ _ (Rle_refl (Rabs p))). apply Rabs_le_inv in Hsize, Hcarried. apply Rabs_le. lra. }
  apply (Rmult_le_compat_l u) in Hlarge; [| lra].
  apply Rabs_le_inv in Hcarried, Hnext. apply Rabs_le. unfold carried in *. lra.
Qed.

(* For every length n. The one premise, a finite result, rules out NaN, infinities and overflow on the way. *)
Theorem dot_error pairs : finite (dot pairs) ->
  let n := length pairs in
  Rabs (value (dot pairs) - exact pairs) <= ((1 + u) ^ n - 1) * magnitude pairs + INR n * eta * (1 + u) ^ n.
Proof.
  assert (Hu : 0 < u) by apply bpow_gt_0. assert (Heta : 0 < eta) by apply bpow_gt_0.
  cbv zeta. induction pairs as [| p pairs IH] using rev_ind.
  { intros _. unfold exact. simpl. rewrite Rminus_0_r, Rabs_R0. lra. }
  unfold dot, exact, magnitude. rewrite !fold_left_app, last_length, S_INR. cbn [fold_left pow].
  fold (dot pairs) (exact pairs) (magnitude pairs). unfold accumulate.
  intros F. apply finite_sum in F as (Fsum & Fproduct & ->).
  pose proof (product_error (product p)) as Hp. unfold product at 1 in Hp. rewrite <- finite_product in Hp by trivial.
  destruct pairs as [| first rest].
  - (* Adding the first product to zero is exact. *)
    change (value (dot [])) with 0. change (exact []) with 0. change (magnitude []) with 0.
    rewrite !Rplus_0_l, round_generic; [| apply valid_rnd_N | apply (generic_format_B2R 24 128)].
    cbn [length pow INR]. nra.
  - eapply turn; [| apply exact_le_magnitude | exact (IH Fsum) | exact Hp | apply sum_error].
    cbn [length pow]. pose proof (pow_R1_Rle (1 + u) (length rest)). nra.
Qed.

(* The term in eta cannot be dropped: 2^-100 * 2^-100 gives zero, a relative error of 1. *)
Theorem underflow_happens :
  let tiny := b32_of_bits 0x0d800000 in
  is_finite_strict 24 128 tiny = true /\ bits_of_b32 (dot [(tiny, tiny)]) = 0%Z.
Proof. split; vm_compute; reflexivity. Qed.

(* The order matters, so S3b says something: (1 + 2^24) - 2^24 is 0, and (-2^24 + 2^24) + 1 is 1. *)
Theorem order_matters :
  let pairs := map (fun bits => (b32_of_bits bits, b32_of_bits 0x3f800000)) [0x3f800000; 0x4b800000; 0xcb800000]%Z in
  bits_of_b32 (dot pairs) = 0%Z /\ bits_of_b32 (dot (rev pairs)) = 0x3f800000%Z.
Proof. split; vm_compute; reflexivity. Qed.
