// Generated from internal/api by scripts/generate. Do not edit.

export interface Account {
  logins: Login[];
  passkeys: Passkey[];
  recoveryCodesLeft: number;
  codesLocked: boolean;
}

export interface Login {
  id: string;
  browser: string;
  method: string;
  remote: boolean;
  current: boolean;
  createdAt: string;
  activeAt: string;
}

export interface PasswordChange {
  current: string;
  new: string;
}

export interface TOTPChange {
  code: string;
}

export interface RecoveryCodes {
  codes: string[];
}

export interface Passkey {
  id: string;
  name: string;
  host: string;
  createdAt: string;
  usedAt?: string;
}

export interface PasskeyOptions {
  publicKey: unknown;
}

export interface NewPasskey {
  name?: string;
  credential: unknown;
}

export interface PasskeyLogin {
  credential: unknown;
}

export type Role =
  | "user"
  | "assistant"
  | "peer"
  | "error";

export interface Message {
  role: Role;
  text: string;
  from?: string;
  at: number;
  time?: string;
  clipped?: boolean;
}

export interface Chat {
  session: string;
  log: string;
  messages: Message[];
  reset: boolean;
  from: number;
  earlier: boolean;
  cursor: number;
  queue: Delivery[];
}

export type DeliveryState =
  | "queued"
  | "typing"
  | "typed"
  | "sent"
  | "unconfirmed"
  | "failed"
  | "cancelled";

export interface Delivery {
  id: string;
  text: string;
  attachments?: Attachment[];
  state: DeliveryState;
  reason?: string;
  from?: string;
  createdAt: string;
}

export interface NewMessage {
  id: string;
  text: string;
  attachments?: string[];
}

export interface MessageEdit {
  text: string;
}

export interface Attachment {
  id: string;
  name: string;
  size: number;
}

export type Code =
  | "bad_request"
  | "login_required"
  | "bad_credentials"
  | "forbidden"
  | "fresh_login_required"
  | "not_found"
  | "conflict"
  | "prompt_changed"
  | "exited"
  | "too_large"
  | "throttled"
  | "unavailable"
  | "internal";

export interface Error {
  code: Code;
  message: string;
}

export const MaxPageConversations = 500;

export interface Conversation {
  id: string;
  agent: string;
  cwd: string;
  title: string;
  updatedAt: string;
  session?: string;
  excerpt?: string;
  problem?: string;
}

export interface HistoryPage {
  conversations: Conversation[];
  next: string;
}

export interface ConversationStatus {
  conversation: Conversation;
  outside: boolean;
  readOnly?: string;
  picker: boolean;
}

export const LocalHost = "local";

export interface Host {
  id: string;
  name: string;
  defaultCwd?: string;
  agents: Agent[];
}

export interface Outage {
  error: string;
  pending?: Pending;
}

export type Pending =
  | "stop"
  | "delete";

export interface Mistake {
  file: string;
  line: number;
  cause: string;
}

export const MaxRequestBytes = 1048576;

export const MaxMessageBytes = 100000;

export const MaxNameRunes = 100;

export const MaxQueued = 500;

export const MaxAttachments = 10;

export const MaxPageMessages = 500;

export const MaxAttachmentBytes = 15000000;

export const MaxFrameBytes = 65536;

export const KeyHeader = "X-Agent-Deck-Key";

export interface AuthState {
  setUp: boolean;
  loggedIn: boolean;
  passkey?: boolean;
}

export interface LinkToken {
  token: string;
}

export interface Link {
  url: string;
}

export interface Enrolment {
  secret: string;
  uri: string;
  qr: string;
}

export interface Setup {
  token: string;
  password: string;
  code: string;
}

export interface Credentials {
  password: string;
  code: string;
}

export interface LoggedIn {
  key: string;
  recoveryCodes?: string[];
}

export interface Health {
  app: string;
  run: string;
}

export const MaxMailBytes = 16000;

export const MaxWaitingMail = 1000;

export const MaxMailPerMinute = 30;

export const MaxMailUnattended = 100;

export type MailState =
  | "waiting"
  | "delivered";

export interface Mail {
  id: string;
  order: number;
  from: string;
  fromName: string;
  fromAgent: string;
  to: string;
  text: string;
  state: MailState;
  note?: string;
  createdAt: string;
  deliveredAt?: string;
}

export interface NewMail {
  to: string;
  text: string;
}

export interface Peer {
  id: string;
  name: string;
  agent: string;
  cwd: string;
  state: State;
}

export type Color =
  | "gray"
  | "blue"
  | "teal"
  | "green"
  | "purple"
  | "pink";

export const MaxPresets = 100;

export interface Preset {
  id: string;
  name: string;
  color: Color;
  host: string;
  agent: string;
  cwd: string;
  enabled: boolean;
  autoStart: boolean;
  problem?: string;
}

export interface PresetStart {
  id?: string;
  prompt?: string;
}

export type PromptKind =
  | "menu"
  | "multiselect"
  | "yesno"
  | "unknown";

export interface Prompt {
  id: string;
  kind: PromptKind;
  question: string;
  detail: string;
  options: Option[];
  selected: number | null;
  partial?: boolean;
}

export interface Option {
  label: string;
  description?: string;
  checked?: boolean;
  freeText?: boolean;
  deny?: boolean;
}

export type Key =
  | "up"
  | "down"
  | "enter"
  | "escape";

export interface Answer {
  prompt: string;
  options?: number[];
  text?: string;
  key?: Key;
}

export interface DraftDiscard {
  draft: string;
}

export interface Inspection {
  state: State;
  prompt: Prompt | null;
}

export interface PushKey {
  key: string;
}

export interface PushSubscription {
  endpoint: string;
  keys?: PushKeys;
  details?: boolean;
}

export interface PushKeys {
  p256dh: string;
  auth: string;
}

export interface Push {
  title: string;
  body: string;
  path: string;
  tag: string;
  badge: number;
}

export interface Limit {
  resetsAt?: string;
  continue: boolean;
}

export type ContinueWhen =
  | "now"
  | "reset"
  | "never";

export interface LimitChoice {
  continue: ContinueWhen;
}

export interface Resumed {
  session: Session;
  problem?: string;
}

export const PageChanges = 200;

export const PageDiffLines = 500;

export const PageFiles = 200;

export const MaxFileBytes = 268435456;

export const MaxOfficeBytes = 52428800;

export interface Review {
  name: string;
  host: string;
  root: string;
  session?: string;
  worktree?: Worktree;
}

export type ChangeKind =
  | "added"
  | "modified"
  | "deleted"
  | "renamed"
  | "untracked"
  | "conflicted";

export interface Change {
  path: string;
  from?: string;
  kind: ChangeKind;
  added: number;
  removed: number;
  binary?: boolean;
  repository?: boolean;
  uncounted?: boolean;
}

export interface Changes {
  git: boolean;
  branch: string;
  files: Change[];
  total: number;
  added: number;
  removed: number;
  partial?: boolean;
}

export type LineKind =
  | "hunk"
  | "context"
  | "added"
  | "removed"
  | "note";

export interface DiffLine {
  kind: LineKind;
  old?: number;
  new?: number;
  text: string;
  clipped?: boolean;
}

export interface Diff {
  lines: DiffLine[];
  total: number;
  binary?: boolean;
  version: string;
}

export type EntryKind =
  | "folder"
  | "file"
  | "link";

export interface Entry {
  path: string;
  kind: EntryKind;
}

export interface Listing {
  path: string;
  kind: EntryKind;
  size: number;
  entries: Entry[];
  total: number;
  partial?: boolean;
  office?: boolean;
}

export interface Worktree {
  id: string;
  host: string;
  path: string;
  repository: string;
  base: string;
  branch: string;
  session?: string;
  createdAt: string;
}

export interface Names {
  first: string[];
  total: number;
}

export type MergeState =
  | "nothing"
  | "clean"
  | "conflicts"
  | "blocked";

export interface WorktreeCheck {
  state: MergeState;
  problem?: string;
  conflicts: Names;
  uncommitted: Names;
  unmerged: Names;
  ignored: Names;
  loss?: string;
  version: string;
}

export interface WorktreeMerge {
  version: string;
  message?: string;
}

export interface Merged {
  commit: string;
}

export const MaxRoomNameRunes = 60;

export const MaxMemberNameRunes = 32;

export const MaxRoomMembers = 12;

export const MaxRoomMessageBytes = 50000;

export const MaxRoomHops = 3;

export const MaxRoomBacklog = 50;

export const MaxRoomArtifacts = 200;

export const PageRoomMessages = 50;

export type RoomMode =
  | "serial"
  | "parallel"
  | "claim";

export interface Room {
  id: string;
  name: string;
  root: string;
  mode: RoomMode;
  archived: boolean;
  members: RoomMember[];
  paused: boolean;
  backlog: number;
  last: number;
  preview: string;
  createdAt: string;
  activeAt: string;
}

export interface RoomMember {
  name: string;
  session: string;
  agent: string;
  worktree: boolean;
}

export interface NewRoom {
  name: string;
  root?: string;
  mode?: RoomMode;
}

export interface RoomChange {
  name?: string;
  mode?: RoomMode;
  archived?: boolean;
}

export interface NewRoomMember {
  name?: string;
  agent: string;
  host?: string;
  cwd?: string;
  worktree?: boolean;
}

export type RoomSpeaker =
  | "owner"
  | "member"
  | "deck";

export interface RoomMessage {
  number: number;
  id?: string;
  speaker: RoomSpeaker;
  from?: string;
  text: string;
  time: string;
  automatic?: boolean;
  claim?: ClaimOutcome;
  deliveries: RoomDelivery[];
}

export type ClaimOutcome =
  | "won"
  | "lost";

export type RoomStep =
  | "answer"
  | "offer"
  | "work"
  | "review";

export type RoomDeliveryState =
  | "waiting"
  | "queued"
  | "working"
  | "done"
  | "failed"
  | "skipped"
  | "cancelled"
  | "held";

export interface RoomDelivery {
  member: string;
  session: string;
  step: RoomStep;
  state: RoomDeliveryState;
  reason?: string;
}

export interface NewRoomMessage {
  id?: string;
  text: string;
  to?: string[];
}

export interface RoomChat {
  room: Room;
  messages: RoomMessage[];
}

export interface RoomStop {
  message?: number;
  member?: string;
}

export interface Artifact {
  path: string;
  name: string;
  host: string;
  session: string;
  authors: string[];
  size: number;
  updatedAt: string;
}

export type State =
  | "starting"
  | "working"
  | "waiting"
  | "idle"
  | "reconnecting"
  | "exited";

export interface Session {
  id: string;
  name: string;
  agent: string;
  host: string;
  cwd: string;
  tmux: string;
  state: State;
  prompt: Prompt | null;
  pid: number;
  chat: boolean;
  preview: string;
  unseen: boolean;
  muted: boolean;
  archived: boolean;
  readOnly?: boolean;
  mail?: boolean;
  limit?: Limit;
  outage?: Outage;
  matchedByTime?: boolean;
  queued: number;
  draft?: string;
  exit?: Exit;
  createdAt: string;
  activeAt: string;
}

export type ExitReason =
  | "ended"
  | "stopped"
  | "vanished";

export interface Exit {
  reason: ExitReason;
  status: number | null;
  interrupted?: boolean;
}

export interface NewSession {
  id?: string;
  agent: string;
  host?: string;
  cwd?: string;
  name?: string;
  prompt?: string;
  pick?: boolean;
  worktree?: boolean;
  readOnly?: boolean;
}

export interface SessionChange {
  name?: string;
  muted?: boolean;
  archived?: boolean;
}

export interface Screen {
  text: string;
}

export interface AttachCommand {
  argv: string[];
  env: string[];
}

export interface Agent {
  id: string;
  name: string;
  problem?: string;
  chat: boolean;
  picker: boolean;
  profile?: boolean;
  description?: string;
  cwd?: string;
}

export interface Recent {
  agent: string;
  host: string;
  cwd: string;
}

export interface Choices {
  agents: Agent[];
  hosts: Host[];
  recent: Recent[];
}

export interface Folder {
  name: string;
  path: string;
  git: boolean;
}

export interface FolderList {
  path: string;
  parent: string;
  folders: Folder[];
  more: boolean;
}

export const SocketProtocol = "agentdeck";

export const SocketKeyPrefix = "key.";

export const CloseLoginEnded = 4401;

export type EventType =
  | "hello"
  | "status"
  | "session"
  | "removed"
  | "changed"
  | "chat"
  | "pong";

export interface Event {
  type: EventType;
  status?: Status;
  sessions?: Session[];
  session?: Session;
  id?: string;
  chat?: Chat;
}

export type RequestType =
  | "follow"
  | "unfollow"
  | "viewing"
  | "ping";

export const ViewingSeconds = 30;

export interface EventRequest {
  type: RequestType;
  session?: string;
  log?: string;
  cursor?: number;
  sessions?: string[];
}

export const FrameOutput = 0;

export const FrameDeflated = 1;

export const FrameSeed = 2;

export type TerminalEventType =
  | "pane"
  | "ended"
  | "pong";

export interface TerminalEvent {
  type: TerminalEventType;
  behind?: boolean;
  alternate?: boolean;
  windows?: Window[];
}

export interface Window {
  index: number;
  name: string;
  active: boolean;
}

export type TerminalRequestType =
  | "ack"
  | "resize"
  | "scroll"
  | "window"
  | "reseed"
  | "ping";

export interface TerminalRequest {
  type: TerminalRequestType;
  bytes?: number;
  cols?: number;
  rows?: number;
  lines?: number;
  index?: number;
}

export interface Status {
  version: string;
  pid: number;
  url: string;
  home: string;
  setUp: boolean;
  sessions: number;
  service: boolean;
  tunnel: Tunnel;
  mistakes?: Mistake[];
}

export type TunnelState =
  | "off"
  | "needs_setup"
  | "external"
  | "connecting"
  | "up"
  | "down"
  | "login_required";

export interface Tunnel {
  state: TunnelState;
  url?: string;
  previousUrl?: string;
  problem?: string;
  remedy?: string;
}

export interface QRCode {
  qr: string;
}

export const MaxTaskBytes = 32000;

export const MaxResultBytes = 64000;

export const MaxSubtasks = 8;

export const MaxTaskDepth = 2;

export const MaxRunningTasks = 30;

export const MaxUnreadTasks = 500;

export const MaxTimeoutSeconds = 2592000;

export const MaxToolWaitSeconds = 3600;

export type TaskMode =
  | "work"
  | "think"
  | "plan"
  | "fanout"
  | "ask"
  | "auto";

export type TaskRole =
  | "thinker"
  | "worker"
  | "fast"
  | "heavy";

export type TaskStatus =
  | "pending"
  | "running"
  | "stuck"
  | "completed"
  | "failed"
  | "lost"
  | "timed_out"
  | "cancelled";

export interface NewTask {
  text: string;
  mode?: TaskMode;
  agent?: string;
  role?: TaskRole;
  session?: string;
  thinker?: string;
  subtasks?: string[];
  cwd?: string;
  defaultCwd?: string;
  worktree?: boolean;
  keep?: boolean;
  timeoutSeconds?: number;
}

export interface Task {
  id: string;
  status: TaskStatus;
  result: string;
  problem?: string;
  text: string;
  mode: TaskMode;
  reason?: string;
  caller?: string;
  depth: number;
  steps: TaskStep[];
  unread: boolean;
  clipped?: boolean;
  createdAt: string;
  endedAt?: string;
}

export interface TaskStep {
  role: TaskRole;
  agent: string;
  session?: string;
  status: TaskStatus;
  subtask?: string;
  result?: string;
  problem?: string;
}

export type UsageState =
  | "known"
  | "signed_out"
  | "api_key"
  | "not_installed"
  | "unreadable"
  | "needs_trust";

export interface Usage {
  agent: string;
  name: string;
  state: UsageState;
  problem?: string;
  windows: UsageWindow[];
  tokens?: TokenActivity;
  checkedAt: string;
}

export const WindowCurrent = "Current";

export const WindowWeekly = "Weekly";

export interface UsageWindow {
  name: string;
  percentLeft: number;
  resetsAt?: string;
}

export interface TokenActivity {
  lifetime: number | null;
  days: TokenDay[];
}

export interface TokenDay {
  date: string;
  tokens: number;
}

export interface UsageCheck {
  refresh?: boolean;
  trust?: boolean;
}
