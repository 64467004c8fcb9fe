package cards

import "github.com/lockstep/lockstep/physics/internal/geom"

// This file is the source of the generated kernel, and keeps to the small part of Go that gen knows. It does the
// operations of geom.Collide on two boxes or circles, in the same order, and chooses between results in place of branching.
// A condition is a number that is positive if it holds.

const width = 8

type (
	lanes   = [width]float32
	variant uint8

	// quad is two points, or whatever else fits half a vector register.
	quad struct{ x, y, u, v float32 }
)

// frame views the cards from each of their four quads.
type frame struct{ poses, sizes, front, back []quad }

type batch struct {
	a, b [width]uint32 // indexes of cards' first quads

	apart                    lanes // the condition that there is no contact
	normalX, normalY         lanes
	x, y, gap, feature       lanes
	otherX, otherY, otherGap lanes
	otherFeature             lanes
}

// The values of geom.Margin and geom.FaceBias, which gen cannot see.
const margin, faceBias = 0.02, 0.0005

const (
	boxes variant = iota
	circles
)

var variants = [...]variant{boxes, circles}

func collide(c *batch, i uint32, f *frame, v variant) {
	if v == circles {
		collideCircles(c, i, f)
	} else {
		collideBoxes(c, i, f)
	}
}

func collideCircles(c *batch, i uint32, f *frame) {
	a, b, radius := f.poses[c.a[i]], f.poses[c.b[i]], f.sizes[c.b[i]].u
	centerX, centerY, radii := b.u+(b.x-a.x), b.v+(b.y-a.y), f.sizes[c.a[i]].u+radius
	x, y := centerX-a.u, centerY-a.v
	square := dot(x, y, x, y)
	distance := sqrt(square)
	x, y = ifPositive(distance-faceBias, x/distance, 0), ifPositive(distance-faceBias, y/distance, 1)
	gap := distance - radii
	back := -(radius + float32(0.5*gap))
	c.normalX[i], c.normalY[i], c.gap[i], c.x[i], c.y[i] = x, y, gap, centerX+float32(x*back), centerY+float32(y*back)
	c.feature[i], c.otherX[i], c.otherY[i], c.otherGap[i], c.otherFeature[i] = 0, 0, 0, 0, 0
	c.apart[i] = square - float32((radii+margin)*(radii+margin))
}

func collideBoxes(c *batch, i uint32, f *frame) {
	a, b, frontA, frontB, backA, backB := f.poses[c.a[i]], f.poses[c.b[i]], f.front[c.a[i]], f.front[c.b[i]], f.back[c.a[i]], f.back[c.b[i]]
	offsetX, offsetY := b.x-a.x, b.y-a.y
	x := float32((frontB.x+backB.x-(frontA.x+backA.x))*0.5) + offsetX
	y := float32((frontB.y+backB.y-(frontA.y+backA.y))*0.5) + offsetY
	cos, sin := abs(dot(a.v, -a.u, b.v, -b.u)), abs(dot(a.v, -a.u, b.u, b.v))
	sizeA, sizeB := f.sizes[c.a[i]], f.sizes[c.b[i]]
	fromA, oddA, behindA := bestFace(a, sizeA, sizeB, x, y, cos, sin)
	fromB, oddB, behindB := bestFace(b, sizeB, sizeA, -x, -y, cos, sin)

	// From here on, the box with the better face is the reference, and the other is the incident one.
	flip := fromB - (fromA + faceBias)
	odd, behind := ifPositive(flip, oddB, oddA), ifPositive(flip, behindB, behindA)
	axisX, axisY := ifPositive(flip, b.u, a.u), ifPositive(flip, b.v, a.v)
	x, y = ifPositive(odd, axisX, axisY), ifPositive(odd, axisY, -axisX)
	x, y = ifPositive(behind, -x, x), ifPositive(behind, -y, y)
	c.normalX[i], c.normalY[i] = ifPositive(flip, -x, x), ifPositive(flip, -y, y)
	face, start, end := edge(choose(flip, frontB, frontA), choose(flip, backB, backA), odd, behind)
	odd, behind = mostOpposed(x, y, ifPositive(flip, a.u, b.u), ifPositive(flip, a.v, b.v))
	opposed, from, to := edge(choose(flip, frontA, frontB), choose(flip, backA, backB), odd, behind)
	c.feature[i], c.otherFeature[i] = feature(flip, start, to), feature(flip, end, from)

	shiftX, shiftY := ifPositive(flip, -offsetX, offsetX), ifPositive(flip, -offsetY, offsetY)
	points, beside := clip(face, quad{x: opposed.u + shiftX, y: opposed.v + shiftY, u: opposed.x + shiftX, v: opposed.y + shiftY}, -y, x)
	gap, otherGap := dot(points.x-face.x, points.y-face.y, x, y), dot(points.u-face.x, points.v-face.y, x, y)
	c.gap[i], c.otherGap[i] = gap, otherGap
	c.x[i], c.y[i] = anchor(points.x, x, gap, offsetX, flip), anchor(points.y, y, gap, offsetY, flip)
	c.otherX[i], c.otherY[i] = anchor(points.u, x, otherGap, offsetX, flip), anchor(points.v, y, otherGap, offsetY, flip)
	c.apart[i] = greater(beside, greater(greater(fromA, fromB), lesser(gap, otherGap))-margin)
}

// bestFace names a face by whether its number is odd, and whether it is 2 or 3.
func bestFace(pose, size, otherSize quad, x, y, cos, sin float32) (separation, odd, behind float32) {
	along, across := dot(pose.v, -pose.u, x, y), dot(pose.u, pose.v, x, y)
	first, second := abs(along)-size.x-dot(otherSize.x, otherSize.y, cos, sin), abs(across)-size.y-dot(otherSize.x, otherSize.y, sin, cos)
	return greater(second, first), second - first, -ifPositive(second-first, across, along)
}

// mostOpposed gives a tie to the face with the lower number.
func mostOpposed(x, y, axisX, axisY float32) (odd, behind float32) {
	first, second := dot(x, y, axisY, -axisX), dot(x, y, axisX, axisY)
	least := lesser(second, first)
	isThird, isFourth := least+first, lesser(-first, least)+second
	return ifPositive(isFourth, 1, ifPositive(isThird, 0, first-second)), greater(isThird, isFourth)
}

// edge returns the two ends of a face, and their numbers.
func edge(front, back quad, odd, behind float32) (ends quad, start, end float32) {
	near, far := choose(behind, back, front), choose(behind, front, back)
	start = ifPositive(odd, 1, 0) + ifPositive(behind, 2, 0)
	return choose(odd, quad{x: near.u, y: near.v, u: far.x, v: far.y}, near), start, ifPositive(3-start, start+1, 0)
}

// feature adds 2^23, which puts the whole number in the low bits of the float.
func feature(flip, reference, incident float32) float32 {
	return float32(ifPositive(flip, incident, reference)*256) + ifPositive(flip, reference, incident) + 1<<23
}

// clip cuts the line between two points to the part over a face. beside is the condition that there is none.
func clip(face, p quad, tangentX, tangentY float32) (points quad, beside float32) {
	length := dot(face.u-face.x, face.v-face.y, tangentX, tangentY)
	low, high := dot(p.x-face.x, p.y-face.y, tangentX, tangentY), dot(p.u-face.x, p.v-face.y, tangentX, tangentY)
	span, x, y := high-low, p.u-p.x, p.v-p.y
	cutsLow, cutsHigh := lesser(span-faceBias, -low), lesser(span-faceBias, high-length)
	in, out := -low/span, (length-high)/span
	return quad{
		x: ifPositive(cutsLow, p.x+float32(x*in), p.x), y: ifPositive(cutsLow, p.y+float32(y*in), p.y),
		u: ifPositive(cutsHigh, p.u+float32(x*out), p.u), v: ifPositive(cutsHigh, p.v+float32(y*out), p.v),
	}, greater(-high, low-length)
}

// anchor works on one coordinate. The zero is the incident box's radius, whose sum with minus zero matters.
func anchor(point, normal, gap, offset, flip float32) float32 {
	middle := point + float32(normal*-(0+float32(0.5*gap)))
	return ifPositive(flip, middle+offset, middle)
}

func dot(x, y, u, v float32) float32 { return float32(x*u) + float32(y*v) }

func choose(condition float32, then, otherwise quad) quad {
	return quad{
		x: ifPositive(condition, then.x, otherwise.x), y: ifPositive(condition, then.y, otherwise.y),
		u: ifPositive(condition, then.u, otherwise.u), v: ifPositive(condition, then.v, otherwise.v),
	}
}

// gen makes one instruction of each of these.

func sqrt(x float32) float32       { return geom.Sqrt(x) }
func abs(x float32) float32        { return max(x, -x) }
func greater(a, b float32) float32 { return ifPositive(a-b, a, b) }
func lesser(a, b float32) float32  { return ifPositive(b-a, a, b) }

func ifPositive(x, then, otherwise float32) float32 {
	if x > 0 {
		return then
	}
	return otherwise
}
