package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/replay"
)

// problem is an error that is already in a player's words.
type problem string

func (p problem) Error() string { return string(p) }

// failed reports whether there is an error. It tells the player what went wrong and why. The error's own text is for
// a developer, so it goes to the log.
func (u *ui) failed(what string, err error) bool {
	if err != nil {
		log.Print(what, " ", err)
		u.say(badColor, what+" "+explain(err))
	}
	return err != nil
}

// explain gives the cause of an error and the next step. Those of online play are in troubles.go.
func explain(err error) string {
	if p, ok := errors.AsType[problem](err); ok {
		return string(p)
	}
	if mistake, ok := errors.AsType[*contraptions.LevelError](err); ok {
		return explainLevel(mistake)
	}
	switch {
	case errors.Is(err, errStorageFull):
		return fullAdvice
	case errors.Is(err, errStorageRefused):
		return refusedAdvice
	case errors.Is(err, fs.ErrNotExist):
		return "It is not there any more."
	case errors.Is(err, fs.ErrPermission):
		return "You are not allowed to read it."
	case errors.Is(err, replay.ErrEmpty):
		return "It is empty. Get a new copy of it."
	case errors.Is(err, replay.ErrNotReplay):
		return "It is not a replay, a save, a level, a solution or a room's code. Check that you have all of it."
	case errors.Is(err, replay.ErrIncomplete):
		return "A part of it is missing. Copy all of it again."
	case errors.Is(err, replay.ErrDamaged):
		return "It is damaged. Get a new copy of it."
	case errors.Is(err, replay.ErrNewerFormat):
		return "It is from a newer arcade. Update this one."
	case errors.Is(err, replay.ErrLimit):
		return "It is too large for the arcade."
	case errors.Is(err, replay.ErrOtherSealing):
		return "It is from another edition of the game. Open it there."
	}
	return "It may be damaged, or from another version of the game."
}

// explainLevel keeps the line and the field, which the level's author needs.
func explainLevel(mistake *contraptions.LevelError) string {
	where := "The level has a mistake"
	if mistake.Line > 0 {
		where += fmt.Sprint(" on line ", mistake.Line)
	}
	if mistake.Field != "" {
		where += ", in " + mistake.Field
	}
	return where + ": " + mistake.Problem + "."
}
