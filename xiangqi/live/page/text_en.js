// The page's words in English. text_zh.js has the same entries.

/** @import { Ply } from './types.js' */

/** @type {Record<string, string>} The signs of WXF notation, as they are read aloud. */
const spokenSigns = {
  K: 'general', A: 'advisor', E: 'elephant', H: 'horse', R: 'chariot', C: 'cannon', P: 'soldier',
  '+': 'forward', '-': 'back', '.': 'across to',
};

/** @param {Ply} ply */
function spoken({ wxf, side, check }) {
  // Of two pieces on one file, the front or the rear is named in place of the file.
  const words = [...wxf].map((sign, i) => (i < 2 && { '+': 'front', '-': 'rear', '.': 'middle' }[sign]) || (spokenSigns[sign] ?? sign));
  return `${side} ${words.join(' ')}${check ? ', check' : ''}`;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const english = {
  tag: 'en',
  otherLanguage: '中文',
  navGame: 'Game',
  navPosition: 'Analyse',
  navGames: 'Records',
  navShare: 'Share',
  offline: 'No connection to crescent. Trying again…',
  unsaved: (/** @type {string} */ why) => `${why}. Download the games from Records to be safe.`,
  save: 'Save',
  cancel: 'Cancel',
  close: 'Close',
  start: 'Start',
  stop: 'Stop',

  // The source
  welcome: 'Play on a real board. The record writes itself.',
  welcomeHint: 'Choose where the pictures come from. They go no further than the computer that runs crescent.',
  useCamera: 'This camera',
  useCameraHint: 'Fix it above the board, and record as you play.',
  useVideo: 'A video',
  useVideoHint: 'Get the moves of a game that you filmed.',
  usePhoto: 'A photo',
  usePhotoHint: 'Ask for the best move. Several photos make a game.',
  takeOver: 'Use this camera',
  otherCamera: 'Other camera',
  setStart: 'Start from this position',
  reading: 'Reading the picture…',
  noSource: 'No camera is on.',
  stalled: 'No pictures are coming. Is the camera on, and its page in view?',
  ended: 'The pictures have ended.',
  endedEmpty: 'The pictures have ended, and no game was seen in them.',
  lookingForStart: 'The board is found. Set up the pieces, and take your hands away.',
  boardInView: 'The board is in plain view.',
  advice: {
    no_board: 'No board in view. Aim from above, with the whole board large and well lit.',
    too_small: 'The board is too small. Move the camera closer.',
    cut_off: 'The board is cut off. Move the camera until all four corners show.',
    covered: 'Something covers the board.',
  },
  cameraNeedsHTTPS: 'Browsers allow the camera only on this computer or over HTTPS. Start crescent serve with --lan.',
  cameraFailed: 'The camera could not be started.',
  /** @type {Record<string, string>} */
  cameraErrors: {
    NotAllowedError: 'The browser blocks the camera. Allow it in the settings beside the address.',
    NotFoundError: 'This device has no camera.',
    NotReadableError: 'Another program is using the camera.',
  },
  oneCamera: 'This device has only one camera.',
  badPhoto: (/** @type {string} */ file) => `This browser cannot read ${file}. Save it as a JPEG.`,
  badVideo: 'This browser cannot play that file. Try an MP4, or give the file to crescent serve.',

  // The game
  red: 'Red',
  black: 'Black',
  computer: 'Computer',
  event: 'Event',
  pieces: ['red', 'black'].flatMap((side) => [...'KAEHRCP'].map((sign) => `${side} ${spokenSigns[sign]}`)),
  gameNumber: (/** @type {number} */ n) => `Game ${n}`,
  startPosition: 'Start position',
  newPosition: 'New position',
  notStarted: 'Waiting for the camera',
  goingOver: 'The players are going over the game.',
  noMoves: 'The moves will appear here.',
  toMove: { red: 'Red to move', black: 'Black to move' },
  check: 'Check! ',
  results: { '*': 'Unfinished', '1-0': 'Red wins', '0-1': 'Black wins', '1/2-1/2': 'Draw' },
  redWins: 'Red wins',
  blackWins: 'Black wins',
  draw: 'Draw',
  unfinished: 'Unfinished',
  /** @type {Record<string, string>} */
  troubles: { lost: 'The camera has lost the board.', occluded: 'Something covers the board.' },
  first: 'To the start',
  previous: 'One move back',
  next: 'One move on',
  last: 'To the latest move',
  backToLive: 'Current game',
  flip: 'Flip',
  speak: 'Speak',
  speaking: 'I will speak the moves.',
  spoken,

  // Corrections
  doubtful: 'The camera was unsure.',
  confirm: 'Keep',
  correct: 'Correct',
  correctHint: 'Play the right move here.',
  chooseMove: 'Or was it one of these?',
  undo: 'Undo',
  editPosition: 'Edit position',
  details: 'Names, result',
  newGame: 'New game',
  newGameHint: 'This game stays in the records. The next starts from what stands on the board.',

  // The engine
  playComputer: 'Play computer',
  playComputerHint: 'Move on the real board. The reply shows as an arrow, and you make it for the computer.',
  playRed: 'I play Red',
  playBlack: 'I play Black',
  level: (/** @type {number} */ n) => `Level ${n}`,
  thinking: 'The computer is thinking…',
  reply: (/** @type {string} */ move) => `Reply: ${move}`,
  replyHint: 'Make this move on the board.',
  review: 'Review',
  graph: 'Red’s chances, move by move',
  noMistakes: 'No clear mistake was found.',
  loss: (/** @type {number} */ percent) => `Chances −${percent}%`,
  better: (/** @type {string} */ move) => `Better: ${move}`,

  // A position
  tapPoint: 'Tap a point to change what stands on it.',
  checkPoints: (/** @type {number} */ n) => `Check the ${counted(n, 'ringed point')}: tap to correct.`,
  whichPiece: 'What stands here?',
  noPiece: 'Nothing',
  redToMove: 'Red to move',
  blackToMove: 'Black to move',
  findBest: 'Find the best move',
  applyPosition: 'Play on from here',
  takePosition: 'Take the position from',
  fromPhoto: 'A photo',
  fromCamera: 'The camera',
  fromGame: 'The game',
  fromStart: 'The start',
  fromEmpty: 'Generals only',
  even: 'Level',
  /** @type {(side: string, points: number) => string} */
  ahead: (side, points) => `${side} +${points}`,
  /** @type {(side: string, moves: number) => string} */
  mateIn: (side, moves) => `${side} mates in ${moves}`,
  noLegalMove: 'No legal move: the game is lost.',
  saveDiagram: 'Save as a picture',

  // The records
  allGames: 'All games',
  noGames: 'No game has been played yet.',
  savedIn: (/** @type {string} */ file) => `Each move is saved in ${file}`,
  gameCount: (/** @type {number} */ n) => counted(n, 'game'),
  moveCount: (/** @type {number} */ n) => counted(n, 'move'),
  open: 'Open',
  gbk: 'PGN in GBK',
  picture: 'Picture',

  // Sharing
  overlay: 'On a big screen or a stream',
  overlayHint: 'The board alone, on a transparent ground. In OBS, add it as a browser source.',
  spectators: 'For spectators',
  spectatorsHint: 'Anyone on this network can scan it to follow the games, and can change nothing.',
  phone: 'For your own phone',
  phoneHint: 'Whoever scans this can be the camera and change the games, so keep it off the big screen.',
  noLAN: 'On phones',
  noLANHint: 'Only this computer can open the page now. To use a phone as the camera, or to let spectators follow, start with:',
};
