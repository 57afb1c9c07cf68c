// sin 2πx for |x| ≤ ½, by minimax polynomials that are within 1e-7 and 5e-16 before rounding.
// Included like step-inl.hpp, and before it. The namespace must declare kIsSingle<V>.

template <class V>
RINGSWEEP_KERNEL V sine_polynomial(const V& x) {
  const V square = x * x;
  if constexpr (kIsSingle<V>) {
    V sum = mul_add(V(-12.271263065028036), square, V(41.20539534902651));
    sum = mul_add(sum, square, V(-76.58010064429452));
    sum = mul_add(sum, square, V(81.59618388557756));
    sum = mul_add(sum, square, V(-41.34142139922849));
    return x * mul_add(sum, square, V(6.283182818557805));
  } else {
    V sum = mul_add(V(-0.010631589560740368), square, V(0.10345732259636851));
    sum = mul_add(sum, square, V(-0.7178817906965191));
    sum = mul_add(sum, square, V(3.8199064542319556));
    sum = mul_add(sum, square, V(-15.094636979071549));
    sum = mul_add(sum, square, V(42.058693518686454));
    sum = mul_add(sum, square, V(-76.7058597335417));
    sum = mul_add(sum, square, V(81.60524927558346));
    sum = mul_add(sum, square, V(-41.341702240394085));
    return x * mul_add(sum, square, V(6.283185307179568));
  }
}
