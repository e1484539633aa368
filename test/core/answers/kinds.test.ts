import { describe, expect, test } from "vitest";
import { answerKey, matchAnswer } from "../../../src/core/answers/match.ts";

/** Each line: a truth, then after "✓" the right replies and after "✗" the wrong ones, with "¦" between them. */
function table(name, lines, options = {}) {
  describe(name, () => {
    test.each(lines.raw[0].trim().split("\n"))("%s", (line) => {
      const [, truth, right = "", wrong = ""] = /^(.+?)(?: ✓ (.+?))?(?: ✗ (.+))?$/.exec(line.trim());
      const replies = (list) => list.split(" ¦ ").filter(Boolean);
      const isPaid = (reply) => matchAnswer(reply, truth, options).correct;
      const misjudged = [...replies(right).filter((one) => !isPaid(one)), ...replies(wrong).filter(isPaid)];
      expect(misjudged, misjudged.join(" ¦ ")).toEqual([]);
    });
  });
}
const kind = (name, options) => (lines) => table(name, lines, options);

kind("numbers")`
  12 ✓ 12.0 ¦ +12 ¦ twelve ¦ 1.2e1 ¦ 1.2 × 10^1 ¦ 1.2 x 10^1 ¦ \frac{24}{2} ¦ 12 eggs ¦ １２ ¦ "12" ¦ 12th ¦ one dozen ¦ about 12 ✗ -12 ¦ 12.01 ¦ 1 2 ¦ 12! ¦ 12i ¦ 12x ¦ 12 x ¦ 12k ¦ 12m ¦ 12 M ¦ 12π ¦ 12 pi ¦ 12² ¦ 12+ ¦ 12 million ¦ 12 dozen ¦ 12 squared ¦ 12 factorial ¦ 12 tenths ¦ 12 hundredths ¦ 12 BC ¦ 12 Monkeys ¦ 12 below zero ¦ √12 ¦ sin 12 ¦ 12:30 ¦ 12 pm
  -1 ✓ −1 ¦ minus one ¦ negative 1 ¦ i^2 ¦ e^{i\pi} ¦ \cos\pi ¦ \sqrt[3]{-1} ✗ 1 ¦ 12-13 ¦ ±1
  12,500 ✓ 12500 ¦ 12{,}500 ¦ 12,\!500 ¦ 12 500 ¦ 12\,500 ¦ $12,500.00 ¦ 12.5 thousand ¦ twelve thousand five hundred ✗ 12.5 ¦ 12 ¦ 500 ¦ 500,12 ¦ 12, 500 ¦ 12.500
  206 ✓ two hundred and six ✗ two hundred ¦ two six
  \frac{2}{3} ✓ 2/3 ¦ \dfrac23 ¦ ⅔ ¦ two thirds ¦ 0.\overline{6} ¦ 4/6 ¦ 0.6666666666666666 ¦ 0.666666666666667 ✗ 0.67 ¦ 0.666667 ¦ 3/2 ¦ 2:3 ¦ 0.666666666666669
  1\frac{4}{5} ✓ 9/5 ¦ 1.8 ¦ 1 4/5 ¦ 1⅘ ✗ 4/5 ¦ 14/5 ¦ 1
  -1\frac{1}{2} ✓ -1.5 ✗ -0.5
  1 ✓ 0.\overline{9} ¦ \sin^2 x+\cos^2 x ✗ 0.99999999999999999999 ¦ \cos(10^{-40}) ¦ 1+10^{-60}\sqrt2 ¦ 1%  ¦ 0/0 ¦ \tanh(200)
  0 ✓ -0 ¦ \sin\pi ¦ \sqrt2\sqrt2-2 ¦ \ln 1 ¦ \arcsin 0 ✗ 10^{-400} ¦ e^{-1000} ¦ 1/0 ¦ \emptyset
  9007199254740993 ✓ 2^{53}+1 ✗ 9007199254740992 ¦ 9.007199254740992e15
  2^{2024}-1 ✓ 4^{1012}-1 ✗ 2^{2024}
  10^{40} ✓ 1e40 ✗ \sqrt{10^{80}+1} ¦ 10^{40}+\sqrt2
  262537412640768744 ✗ e^{\pi\sqrt{163}}
  120 ✓ 5! ¦ \binom{10}{3} ✗ 5 ¦ 5!!
  0101 ✗ 101
  2.74 ✓ 2,74 ✗ 2,740 ¦ 274
  44 ✓ 44 \pmod{83} ✗ 44 \pmod{7} ¦ 44 fails ¦ The lower bound is 44
  555-123-4567 ✗ 555-4567-123
  17.190.636 ✓ **17.190.636** ✗ 17.19 ¦ 17.190.637
  52_8 ✓ 52_{8} ¦ 52₈ ¦ 52 base 8 ✗ 42 ¦ 52_9 ¦ 53_8 ¦ 52
  1917-1919 ✓ 1917–1919 ¦ 1917 to 1919 ¦ between 1917 and 1919 ✗ -2 ¦ 1642-1644 ¦ 1917
  7:32 ✓ 7 : 32 ✗ 32:7 ¦ 7
  Seventh ✓ 7th ¦ 7 ¦ 7^{\text{th}} ✗ 1/7 ¦ sixth
  \infty ✓ ∞ ¦ +\infty ¦ infinity ✗ -\infty ¦ 9^9^9^9
`;

kind("wrapping and hedges")`
  70 ✓ The sum is \(\boxed{70}\). ¦ $\boxed{70}$ ¦ \[ 70 \] ¦ **Answer:** 70 ¦ The total is 70. ¦ n = \boxed{70} ¦ $\boxed{70}$ is our answer. ¦ 30 + 40 = 70 ¦ x = 30 + 40 = 70 ¦ A = bh/2 = 70 ¦ 70 (seventy) ¦ 70 (approximately) ¦ \boxed{\mathbf{70}} ¦ \text{70} ✗ 70 or 71 ¦ 71 or 70 ¦ 70, 71 ¦ 70/71 ¦ 70 (or 71) ¦ 70 (71) ¦ 71 (70) ¦ not 70 ¦ 70 is wrong ¦ 70 maybe ¦ at least 70 ¦ 70 or more ¦ > 70 ¦ x ≠ 70 ¦ 70 ± 5 ¦ 71 = 70 ¦ 70 = 71 ¦ 70 ≈ 75 ¦ 2x = 70 ¦ x^2 = 70 ¦ not \boxed{70} ¦ x \le \boxed{70} ¦ x \neq \boxed{70} ¦ \sqrt\boxed{70} ¦ -\boxed{70} ¦ \boxed{70}! ¦ \boxed{70} or 71 ¦ 71 or \boxed{70} ¦ \boxed{7}\boxed{0} ¦ more than \boxed{70} ¦ \boxed{70} million ¦ \boxed{70}. No, 71. ¦ 70 (x+1) ¦ 70 (million) ¦ The wrong answer is 70
  1/11 ✓ 1/11 ≈ 0.091 ¦ \frac{1}{11} \approx 9.1\% ¦ 1/11 (≈ 0.09) ¦ P = 1/11 = 0.0909 ✗ 1/11 ≈ 0.5 ¦ 0.091 ¦ 1/12 ≈ 0.09
`;

kind("sentences")`
  -2 ✓ It was -2 ¦ It would be −2. ¦ I get -2 ¦ That's -2 ¦ -2 ✅ ¦ -2 because 3 - 5 = -2 ¦ It is -2, not 2 ✗ It was 2 ¦ It was not -2 ¦ It was -2 or 2 ¦ It might be -2 ¦ It was below -2 ¦ 2, not -2 ¦ -2, not -2 ¦ 2 because -2 fails ¦ -2 because 3 - 5. No, wait: 2 ¦ -2 because of the sign, or 2 ¦ -2 ❌
  12 ✓ There are 12 eggs ¦ Therefore, she has **12** apples. ¦ Ann makes **$12** every day. ¦ That gives a total of **12**. ✗ There are 12 dozen ¦ She has at least **12** ¦ She sells **12** million ¦ She sells **12** or 13 ¦ She does not sell **12** ¦ It takes a third of **12** ¦ Apollo **12** ¦ She sells **11** and buys **12** ¦ He lost 12
  True ✓ yes ¦ Yes. ¦ Yes, he does. ✗ no ¦ yes or no ¦ 1 ¦ Yes, it is false ¦ Yes, but only at times ¦ Yes, wait, no
  no ✓ False ¦ No, it does not. ¦ No — there is no such rule ¦ No, that is not true ✗ True ¦ No idea ¦ No, I have no idea ¦ No, or perhaps yes ¦ No one knows ¦ No, it is true
`;

kind("expressions", { kind: "math" })`
  3\sqrt{13} ✓ 3√13 ¦ \sqrt{117} ¦ 3*sqrt(13) ¦ 3 \cdot 13^{1/2} ¦ √13·3 ✗ 3 ¦ 313 ¦ 10.82 ¦ \sqrt[3]{13} ¦ -3√13
  \frac{\sqrt{3}}{3} ✓ 1/\sqrt3 ¦ √3/3 ¦ \tan 30^\circ ✗ \sqrt{3/3}
  7\pi ✓ 7π ¦ 7 pi ¦ 7*pi ¦ \pi \cdot 7 ✗ 7 ¦ 22 ¦ 7/π
  x-y ✓ -y+x ¦ x − y ¦ -(y-x) ✗ xy ¦ y-x ¦ x+y ¦ X-Y
  xy ✓ yx ¦ x \cdot y ✗ x-y ¦ x/y
  2k ✓ k+k ¦ 2 k ✗ 2 ¦ 2000 ¦ 2n
  2m ✓ m \cdot 2 ¦ 2 m ✗ 2
  (a+5)(b+2) ✓ ab+2a+5b+10 ¦ (b+2)(a+5) ✗ (a+2)(b+5) ¦ a+5b+2
  x^3+3x-6 ✓ x³ + 3x − 6 ¦ x**3 + 3*x - 6 ¦ f(x) = x^3+3x-6 ✗ x^3+3x+6 ¦ x^3+3x-6=0
  \frac{1}{2x} ✓ 1/(2x) ✗ 1/2x ¦ x/2
  \cot x ✓ \frac{\cos x}{\sin x} ¦ 1/tan(x) ✗ \tan x ¦ \cot^{-1} x
  \sin 2x ✓ 2\sin x\cos x ✗ 2 \sin x ¦ \sin^2 x
  \arcsin x ✓ \sin^{-1} x ✗ \csc x
  |x| ✓ \sqrt{x^2} ¦ \left| -x \right| ✗ x ¦ -x
  |x-100| ✗ 100-x
  |a+c|+b ✗ |a|+|c|+b
  f(x+1) ✗ fx+f
  \ln|x| ✗ \ln x ¦ \log|x|
  \sqrt{g/l} ✓ \frac{\sqrt g}{\sqrt l} ✗ \sqrt{l/g}
  \log_2 3 ✓ \frac{\ln 3}{\ln 2} ✗ \log_3 2
  \binom{n}{2} ✓ n(n-1)/2 ¦ \frac{n!}{2(n-2)!} ✗ n(n+1)/2
  (-1)^n ✓ (-1)^{n+2} ✗ -1 ¦ 1 ¦ (-1)^{n+1} ¦ -1^n
  \lfloor n/2 \rfloor ✓ floor(n/2) ✗ n/2 ¦ \lceil n/2 \rceil ¦ (n-1)/2
  2^{n+1} ✓ 2 \cdot 2^n ✗ 2^n+1
  6+9i ✓ 9i+6 ¦ 3(2+3i) ¦ 6 + 9\mathrm{i} ✗ 6-9i ¦ 6 ¦ 15
  \frac{1}{1+i} ✓ \frac{1-i}{2} ¦ 0.5 - 0.5i ✗ \frac{1+i}{2}
  \sum_{k=1}^n k^2 ✓ \sum_{k=1}^{n} k^2 ✗ \sum_{k=1}^n k^3
  \text{ellipse} ✓ Ellipse ¦ an ellipse ✗ circle
  \text{(B)} ✓ B ¦ (B) ¦ \textbf{(B)} ✗ C
`;

kind("equations and inequalities")`
  x=5 ✓ 5 ¦ 5=x ¦ x = 10/2 ✗ y=5 ¦ 2x=10 ¦ x=-5 ¦ x>5
  y = 2x + 3 ✓ 2x+3 ¦ 2x - y + 3 = 0 ¦ y-3=2x ✗ y=2x-3 ¦ x=2y+3 ¦ 0=0 ¦ y>2x+3
  5x-7y+11z+4=0 ✓ -5x+7y-11z=4 ✗ 0 ¦ 5x-7y+11z=4 ¦ 5x-7y+11z+4
  x≤3 ✓ x \le 3 ¦ x <= 3 ¦ 3 ≥ x ¦ (-\infty, 3] ¦ -x ≥ -3 ¦ \{x \mid x \leq 3\} ✗ x≥3 ¦ x<3 ¦ y≤3 ¦ 3 ¦ x=3 ¦ (-\infty,3)
  -2 \le x < 7 ✓ [-2,7) ¦ x \in [-2, 7) ¦ 7 > x ≥ -2 ¦ x ≥ -2 and x < 7 ✗ (-2,7] ¦ x ≥ -2 or x < 7 ¦ x<7
  x<0 \text{ or } x>1 ✓ (-\infty,0)\cup(1,\infty) ¦ x>1, x<0 ✗ x<0 and x>1 ¦ (0,1)
  x \neq 3 ✓ x != 3 ¦ \mathbb{R} \setminus \{3\} ¦ (-∞,3) U (3,∞) ✗ x=3 ¦ 3 ¦ \mathbb{R}
  a<b<c ✓ c>b>a ✗ a<c<b
`;

kind("collections")`
  (3,4] ✓ \left(3, 4\right] ¦ 3 < x ≤ 4 ✗ (3,4) ¦ [3,4] ¦ 3,4 ¦ {3,4}
  (1,\frac{9}{2}) ✓ (1, 4.5) ¦ x=1, y=4.5 ¦ y=4.5, x=1 ¦ (x,y)=(1,4.5) ¦ \langle 1, 4.5\rangle ✗ (4.5,1) ¦ [1,4.5] ¦ {1,4.5} ¦ y=1, x=4.5 ¦ 1 or 4.5 ¦ (1,4.5,0)
  (1,234) ✓ (1, 234) ✗ 1234
  (0,9) \cup (9,36) ✓ (9,36) ∪ (0,9) ¦ 0<x<36, x≠9 ✗ (0,36) ¦ (0,9] \cup (9,36)
  [0,2] ✓ [0,1] \cup (1,2] ✗ [0,1) \cup (1,2]
  {1,2,3} ✓ \{3,2,1\} ¦ 1, 2, 3 ¦ 1, 2, and 3 ✗ {1,2} ¦ {1,2,3,4} ¦ 123 ¦ (1,2,3)
  -2,1 ✓ 1, -2 ¦ x = 1 or x = -2 ¦ x_1=-2, x_2=1 ¦ \boxed{-2} and \boxed{1} ¦ \{-2,1\} ✗ -2.1 ¦ -21 ¦ -2 ¦ 2,-1 ¦ -2,1,0 ¦ (-2,1) ¦ -2,-2
  1 \pm \sqrt{19} ✓ 1+√19, 1-√19 ¦ x = 1 ± √19 ✗ 1+\sqrt{19} ¦ -1 \pm \sqrt{19}
  \{1\pm\sqrt{5},-2\} ✓ -2, 1+√5, 1-√5 ✗ -2, 1+√5
  (\pm 1, \pm 2) ✓ (1,2),(1,-2),(-1,2),(-1,-2) ✗ (1,2),(-1,-2)
  x=1, y=2 ✓ y=2, x=1 ¦ (1,2) ¦ 1, 2 ✗ x=2, y=1 ¦ 2, 1
  x=1, y=2 or x=2, y=1 ✓ (2,1), (1,2) ✗ x=1, y=1 or x=2, y=2
  \emptyset ✓ {} ¦ no solution ✗ 0 ¦ {0}
  \begin{pmatrix} 1/5 \\ -18/5 \end{pmatrix} ✓ \begin{bmatrix}0.2\\-3.6\end{bmatrix} ¦ (0.2, -3.6) ¦ \frac15\begin{pmatrix}1\\-18\end{pmatrix} ✗ \begin{pmatrix} -18/5 \\ 1/5 \end{pmatrix} ¦ \begin{pmatrix} 1/5 & -18/5 \end{pmatrix}
  \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} ✓ [[1,2],[3,4]] ¦ A matrix: $\begin{pmatrix}0&1\\1&0\end{pmatrix}\begin{pmatrix}3&4\\1&2\end{pmatrix}$ ¦ \begin{pmatrix}2&3\\4&5\end{pmatrix}-\begin{pmatrix}1&1\\1&1\end{pmatrix} ¦ \left[\begin{array}{cc}1&2\\3&4\\\end{array}\right] ✗ [[1,3],[2,4]] ¦ (1,2,3,4) ¦ \begin{vmatrix}1&2\\3&4\end{vmatrix}
`;

kind("quantities")`
  25% ✓ 25 ¦ 0.25 ¦ 1/4 ¦ 25 percent ¦ 25\,\% ¦ 25 per cent ✗ 0.25% ¦ 2500% ¦ 25 kg
  0.5 ✓ 50% ¦ one half ¦ 0.5 (50%) ✗ 0.5% ¦ 50
  990 kJ ✓ 990 ¦ 990kJ ¦ 0.99 MJ ¦ 9.9 \times 10^5\ \text{J} ¦ 990 kilojoules ¦ 990 KJ ¦ E = 990 kJ ¦ 990 kJ (0.99 MJ) ✗ 990 MJ ¦ 990 J ¦ 990 kW ¦ 990 kJ/mol ¦ 990 mJ ¦ 990 apples ¦ 990 (MJ) ¦ \boxed{990} MJ ¦ 990000
  5 mW ✓ 0.005 W ✗ 5 MW ¦ 5 Wm
  3750 mg ✓ 3.75 g ¦ 3,750 milligrams ¦ 3750000 µg ¦ 3750000\,\mu\text{g} ✗ 3750 ng ¦ 3750 mcg ¦ 3750 Mg ¦ 3750 mL ¦ 3750 mg/kg ¦ 3750 mg/day ¦ 3750 grains ¦ 3750 mg per dose
  4 m/s ✓ 4 m s^{-1} ¦ 4 m·s⁻¹ ¦ 14.4 km/h ¦ 4 metres per second ¦ 4\,\frac{\mathrm{m}}{\mathrm{s}} ✗ 4 m/s^2 ¦ 4 m/s² ¦ 4 m ¦ 4 ms ¦ 4 mph ¦ 4 metres per second squared
  8.314 J/(mol K) ✓ 8.314 J mol^-1 K^-1 ¦ 8.314 J/K/mol ✗ 8.314 J/mol
  15\mbox{ cm}^2 ✓ 15 ¦ 15 cm² ¦ 15 square centimetres ¦ 1500 mm^2 ✗ 15 cm ¦ 15 cm³ ¦ 225
  25 °C ✓ 25°C ¦ 25^\circ\text{C} ¦ 25 degrees Celsius ¦ 25 degrees ¦ 25 C ¦ 298.15 K ¦ 77 °F ✗ 25 °F ¦ 25 K
  90^\circ ✓ 90 ¦ 90° ¦ 90 degrees ¦ \pi/2 ¦ π/2 rad ✗ 90 rad ¦ 90 °F ¦ 45°
  \$32,\!348 ✓ 32348 ¦ $32,348 ¦ 32,348 dollars ✗ €32,348 ¦ 32348 cents ¦ $32,348 million ¦ $32,348k
  5 ft 10 in ✓ 70 inches ¦ 177.8 cm ¦ 5 feet, 10 inches ✗ 5 ft ¦ 5
  5 ohms ✓ 5 Ω ¦ 5\,\Omega ¦ 0.005 kΩ ✗ 5 kΩ
  120/80 mmHg ✓ 120/80 mm Hg ✗ 90/60 mmHg
  3 m north ✓ 300 cm north ✗ 3 m ¦ 3 m south
  2 wickets ✓ 2 ¦ two wickets ✗ 2 runs
  50 Cent ✓ 50 cent ✗ 50
`;

kind("an item's unit", { unit: " $10^6$ m" })`
  3 ✓ 3 ¦ 3e6 m ¦ 3 \times 10^6 \text{ m} ¦ 3000 km ¦ 3,000,000 ✗ 3 m ¦ 3e6 km ¦ 3e6 s ¦ 4
`;
kind("an item's unit in LaTeX", { unit: "$\\mathrm{~kJ} \\mathrm{~mol}^{-1}$", tolerance: 0.1 })`
  -41.2 ✓ -41.2 ¦ -41.25 kJ/mol ¦ -41200 J/mol ✗ -41.2 J/mol ¦ 41.2 ¦ -41.4
`;
kind("an item's unit that is not in the table", { unit: "Mpc" })`
  7 ✓ 7 ¦ 7.0 Mpc ✗ 7 kpc ¦ 7 km ¦ 7 parsecs
`;

kind("dates")`
  March 4, 2011 ✓ 4 March 2011 ¦ 2011-03-04 ¦ Mar. 4th, 2011 ¦ the fourth of March, 2011 ¦ Friday, 4 March 2011 ¦ 04.03.2011 ¦ 4-Mar-2011 ✗ April 3, 2011 ¦ March 2011 ¦ 2011 ¦ March 4 ¦ 03/04/2011 ¦ March 4 or 5, 2011 ¦ before March 4, 2011 ¦ March 4, 2011 BC
  25th, July 2022 ✓ 7/25/2022 ¦ 25/07/2022 ✗ 25 June 2022
  June 2019 ✓ Jun 2019 ¦ 2019-06 ¦ 06/2019 ¦ in June of 2019 ✗ 1 June 2019 ¦ July 2019
  3/4/2011 ✗ 6/8/2011 ¦ 3/8044
  March 24 2018 and December 9 2018 ✓ 24 March 2018 and 2018-12-09 ✗ March 24, 2018
  3:30 PM ✓ 15:30 ¦ 3:30 p.m. ✗ 3:30 AM ¦ 3:30
`;

kind("words")`
  carbon dioxide ✓ Carbon dioxide (CO₂) ¦ The gas is carbon dioxide. ✗ oxygen (carbon dioxide) ¦ carbon dioxide (or oxygen) ¦ carbon dioxide (not really) ¦ carbon ¦ carbon dioxide, oxygen
  Mercury (planet) ✓ Mercury ✗ Mercury (element) ¦ planet
  listen ✓ Listen! ✗ silent
  cat, dog ✓ cat dog ✗ act, god ¦ dog, cat
  x-ray ✓ X ray ¦ xray ✗ ray
  B-52 ✓ B52 ✗ B-25
  O- ✗ O ¦ O+
  H2O ✓ H₂O ¦ \text{H}_2\text{O} ✗ H2O2 ¦ 2HO
  CO ✓ co ✗ Co
  SO4^2- ✓ SO₄²⁻ ✗ SO₃²⁻
  500 BC ✓ 500 BCE ¦ 500 B.C. ✗ 500 ¦ 500 AD
  U2 ✓ u2 ✗ 2U
  BbEe ✗ BBEe ¦ bbee
  World War II ✓ world war ii ✗ World War I
  pqr ✗ pq-r ¦ p-qr
  6' ✗ 6 ¦ 6''
  (H ∨ G) ⊃ J ✓ (H∨G)⊃J ✗ H ∨ (G ⊃ J)
  Apollo 11 ✓ "Apollo 11" ✗ 11
  B♭ ✗ B ¦ B♯
  Four Seasons ✓ four seasons ✗ 4
  It Is Written ✓ it is written ✗ written
`;

kind("program output", { kind: "output" })`
  2 ✓ **2** ¦ \boxed{2} ¦ The output is 2. ✗ 2.0 ¦ two ¦ '2' ¦ 02 ¦ 1+1
  True ✗ true ¦ 'True' ¦ 1
  owlriver ✓ "owlriver" ✗ owl river ¦ Owlriver ¦ owl-river
  'a b' ✓ "a b" ¦ a b ✗ 'a  b' ¦ 'ab' ¦ 'a b '
  {'a': [1, 2]} ✓ {"a":[1,2]} ✗ {'a': (1, 2)} ¦ {'A': [1, 2]} ¦ {'a': [2, 1]} ¦ {'a': [1.0, 2]}
  __init__ ✗ init
`;

describe("the question", () => {
  test.each([
    ["What is 37 × 24?", "888", "888.0", "37*24"],
    ["What is 37 × 24?", "888", "37 × 24 = 888", "(36+1)(23+1)"],
    ["What is 144 divided by 12?", "12", "twelve", "144/12"],
    ["Expand $(x+1)^2$.", "x^2+2x+1", "1+2x+x^2", "(x + 1)^2"],
    ["Simplify $\\sqrt{8}$.", "2\\sqrt2", "2√2", "√8"],
    ["Solve 2x + 1 < 7.", "x<3", "3 > x", "2x < 6"],
    ["How many centimetres are 20 m?", "2000 cm", "2000", "0.02 km"],
    ["How many minutes does it take?", "120", "120 min", "120 hours"],
    ["How many mg is that a day?", "200 mg", "200 mg daily", "200 mg/h"],
    ["In which round did he win?", "3", "Round 3", "Sine 3"],
    ["List them from least to greatest.", "1, 2, 3", "1,2,3", "3, 2, 1"],
    ["How many more eggs has Ann?", "12", "12 more eggs", "12 or more"],
    ["Ann sells 20% of 50 eggs. How many is that?", "10", "10 eggs", "10%"],
    ["How many eggs are left?", "10", "ten", "1000%"],
    ["Which version added it?", "3.10", "**3.10**", "3.1"],
    ["Give the sum in base 8.", "52_8", "52", "42"],
  ])("%s has the truth %s, takes %s and refuses %s", (question, truth, right, wrong) => {
    expect([right, wrong].map((reply) => matchAnswer(reply, truth, { question }).correct)).toEqual([
      true,
      false,
    ]);
  });
});

test.each([
  ["13", "12", "different", "math"],
  ["12 or 13", "12", "different", "math"],
  ["", "12", "different", "literal"],
  ["9^9^9^9", "12", "different", "math"],
  ["a dozen of them, I would say", "12", "unsure", "math"],
  ["\\int_0^1 24x\\,dx", "12", "unsure", "math"],
  ["990 MJ", "990 kJ", "different", "quantity"],
  ["5 March 2011", "March 4, 2011", "different", "date"],
  ["03/04/2011", "March 4, 2011", "unsure", "date"],
  ["11 stone", "70 kg", "unsure", "quantity"],
  ["all", "12", "unsure", "math"],
  ["Bombay", "Mumbai", "unsure", "text"],
  ["Delhi or Mumbai", "Mumbai", "different", "text"],
  ["No", "yes", "different", "text"],
])("%j for %j is %s, as %s", (reply, truth, verdict, method) => {
  expect(matchAnswer(reply, truth)).toEqual({ correct: false, verdict, method });
});

test("output keeps its lines, but not its fence or its line endings", () => {
  const isPaid = (reply) => matchAnswer(reply, "a\n  b", { kind: "output" }).correct;
  expect(["```text\na\n  b\n```", "a \r\n  b\r\n", "a\nb", "a b"].map(isPaid)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a tolerance below zero is refused", () => {
  expect(() => matchAnswer("1", "1", { tolerance: -1 })).toThrow("tolerance");
});

test("spellings of one answer have one key, and other answers another", () => {
  const groups = [
    ["1/2", "0.50", "x = \\frac12"],
    ["4 March 2011", "2011-03-04"],
    ["The Moon", "moon."],
    ["x-y"],
    ["xy"],
  ];
  const keys = groups.map((group) => [...new Set(group.map((reply) => answerKey(reply)))]);
  expect(new Set(keys.flat()).size).toBe(groups.length);
  expect(keys.flat()).toHaveLength(groups.length);
});
