package solver

import "math"

// A soft row is a spring of frequency ω and damping ratio ζ, stepped implicitly over a substep h.
// With k = ωh(2ζ + ωh), the row's mass m, and its impulse so far λ:
//
//	Constraint  C'' + 2ζω·C' + ω²·C = 0
//	Derivative  C' = J·v, with the Jacobian J of the rigid row
//	Impulse     Δλ = -m · k/(1+k) · (C' + C·ω/(2ζ + ωh)) - λ/(1+k)

// softness turns a rigid constraint into a damped spring that is stable at any stiffness, whatever the masses.
type softness struct{ biasRate, massScale, impulseScale float32 }

func newSoftness(hertz, dampingRatio, substep float32) softness {
	omega := float32(2 * math.Pi * hertz)
	perSubstep := float32(omega * substep)
	damped := float32(2*dampingRatio) + perSubstep
	stiffness := float32(perSubstep * damped)
	yield := float32(1 / (1 + stiffness))
	return softness{float32(omega / damped), float32(stiffness * yield), yield}
}
