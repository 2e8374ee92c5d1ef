package live

import "time"

// The limits that docs/page.md states. They are generous for one club's evening,
// and keep a faulty client from using up the machine.
const (
	maxJSONBytes   = 4 << 10
	maxNameBytes   = 1 << 10 // of a video
	maxFrameBytes  = 8 << 20
	maxFramePixels = 16e6 // 4K video, and a phone's usual photo
	maxPhotoBytes  = 32 << 20
	maxPhotoPixels = 64e6    // a phone's 50-megapixel mode
	maxRecordBytes = 8 << 20 // of a file of games
	maxOpenedGames = 2000
	maxFrameRate   = 60 // a second; a faster sender is slowed down

	maxBoards   = 99  // as in a table.Room
	maxEvidence = 400 // pictures of doubtful plies in a folder, two to a ply
	maxPictures = 100 // of games in one download, since each takes a moment to draw

	maxStreams          = 256
	maxSpectatorStreams = 240 // so that spectators cannot shut out the organiser
	keptEvents          = 256 // for a stream that falls behind or connects again

	maxSearchTime  = 30 * time.Second // for one position
	maxReviewTime  = 10 * time.Minute
	maxReviewPlies = 600

	queueTime     = 2 * time.Second  // that a request waits for its turn at costly work
	frameTimeout  = 10 * time.Second // to upload one
	uploadTimeout = time.Minute      // to upload anything else
	writeTimeout  = 30 * time.Second // to take one answer or event
)
