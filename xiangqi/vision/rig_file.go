package vision

import (
	"bytes"
	"encoding/json"
	"image"
	"io"
	"os"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
)

var (
	// ErrNotRig means that a file is something other than a rig.
	ErrNotRig = msg.New("not a rig file")
	// ErrBadRig means that a rig is cut short, or holds what no rig can.
	ErrBadRig = msg.New("damaged rig")
	// ErrNewerRig means that a rig was saved in a later format than this release reads.
	ErrNewerRig = msg.New("rig from a newer release")
)

const (
	rigFormat  = "crescent-rig"
	rigVersion = 2
	maxRigMiB  = 16
)

// rigHeader is the part of the format that no version may change.
type rigHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type rigJSON struct {
	rigHeader
	Picture    [2]int           `json:"picture"`
	Board      Board            `json:"board"`
	Size       Size             `json:"size,omitzero"`
	Arm        Arm              `json:"arm,omitzero"`
	Intrinsics *grid.Intrinsics `json:"intrinsics,omitempty"`
	Distortion grid.Distortion  `json:"distortion,omitzero"`
	Residual   float64          `json:"residual,omitempty"`
	Tray       Tray             `json:"tray,omitzero"`
	Set        *PieceSet        `json:"set,omitempty"`
}

// LoadRig reads a file of at most 16 MiB that [Rig.Save] wrote, in this release or an earlier one.
// An error about the content wraps [ErrNotRig], [ErrBadRig] or [ErrNewerRig].
func LoadRig(path string) (*Rig, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // read only
	data, err := io.ReadAll(io.LimitReader(f, maxRigMiB<<20+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxRigMiB<<20 {
		return nil, msg.Errorf("%s: %w: it is larger than %d MiB", path, ErrNotRig, maxRigMiB)
	}
	r := new(Rig)
	if err := r.UnmarshalJSON(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return nil, msg.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Save replaces the file at path with the rig, as JSON. Whatever happens, the file
// holds all of the old content or all of the new. A rig that could not be loaded
// again is refused with an [ErrBadRig].
func (r *Rig) Save(path string) error {
	data, err := r.MarshalJSON()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := json.Indent(&file, data, "", "\t"); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, append(file.Bytes(), '\n'))
}

// MarshalJSON writes the rig in the format of its file.
func (r Rig) MarshalJSON() ([]byte, error) {
	if err := r.validate(); err != nil {
		return nil, msg.Errorf("%w: %w", ErrBadRig, err)
	}
	data, err := json.Marshal(rigJSON{rigHeader{rigFormat, rigVersion}, [2]int{r.Picture.X, r.Picture.Y}, r.Board, r.Size, r.Arm, r.Intrinsics, r.Distortion, r.Residual, r.Tray, r.Set})
	if err != nil {
		return nil, msg.Errorf("%w: %w", ErrBadRig, err)
	}
	return data, nil
}

// UnmarshalJSON reads what MarshalJSON wrote, with the errors of [LoadRig]. After an error r is unchanged.
func (r *Rig) UnmarshalJSON(data []byte) error {
	var header rigHeader
	switch err := json.Unmarshal(data, &header); {
	case len(bytes.TrimSpace(data)) == 0:
		return msg.Errorf("%w: it is empty", ErrNotRig)
	case err != nil && bytes.Contains(data, []byte(`"`+rigFormat+`"`)):
		return msg.Errorf("%w: %w", ErrBadRig, err)
	case header.Format != rigFormat:
		return ErrNotRig
	case header.Version > rigVersion:
		return msg.Errorf("%w: it has format version %d, and this release reads up to %d", ErrNewerRig, header.Version, rigVersion)
	case header.Version < 1:
		return msg.Errorf("%w: it has no format version", ErrBadRig)
	}

	// An arm must not act on a default because a name was misspelt or a number lost.
	var saved rigJSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&saved)
	read := Rig{saved.Board, image.Pt(saved.Picture[0], saved.Picture[1]), saved.Set, saved.Size, saved.Arm, saved.Intrinsics, saved.Distortion, saved.Residual, saved.Tray}
	if err == nil {
		err = read.validate()
	}
	if err == nil {
		err = checkMatrixLength(data)
	}
	if err != nil {
		return msg.Errorf("%w: %w", ErrBadRig, err)
	}
	*r = read
	return nil
}

// checkMatrixLength makes up for encoding/json, which pads or trims an array in silence.
func checkMatrixLength(data []byte) error {
	var saved struct {
		Arm *struct{ Matrix []float64 }
	}
	if err := json.Unmarshal(data, &saved); err != nil || saved.Arm == nil {
		return err
	}
	if got, want := len(saved.Arm.Matrix), len(Arm{}.Matrix); got != want {
		return msg.Errorf("its arm's matrix has %d numbers, not %d", got, want)
	}
	return nil
}
