-- Runs MAME in lock step, by the protocol of docs/formats.md. It reads pixels and sets inputs, and nothing else.

-- MAME runs this script again at every reset, while the first run's callback goes on.
if package.loaded.mspacbot then
  return
end
package.loaded.mspacbot = true

local machine = manager.machine
local screen = machine.screens[":screen"]

local STICK_FIELDS = { UP = "P1 Up", RIGHT = "P1 Right", DOWN = "P1 Down", LEFT = "P1 Left" }
-- By driver: the clockwise turn that sets the monitor upright, and the inputs that start a game, in order.
local DRIVERS = {
  a2600 = { turn = 0, start = { "P1 Button 1" } },
  mspacman = { turn = 90, start = { "Coin 1", "1 Player Start" } },
}
local PRESS_FRAMES, PAUSE_FRAMES = 6, 24

local driver = DRIVERS[machine.system.name] or DRIVERS[machine.system.parent]
local fields = {}
for _, port in pairs(machine.ioport.ports) do
  for name, field in pairs(port.fields) do
    fields[name] = field
  end
end

local function fail(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

for _, names in ipairs({ STICK_FIELDS, driver.start }) do
  for _, name in pairs(names) do
    if not fields[name] then
      fail("This MAME has no input named " .. name .. ".")
    end
  end
end

local held, start_frames = nil, 0

local function hold(name)
  if name ~= held then
    if held then fields[held]:set_value(0) end
    if name then fields[name]:set_value(1) end
    held = name
  end
end

-- Each input is tapped in turn, after a pause: a coin in the attract mode's first moment turns the maze blue.
local function start_input()
  local taps, frame = start_frames // (PAUSE_FRAMES + PRESS_FRAMES), start_frames % (PAUSE_FRAMES + PRESS_FRAMES)
  start_frames = start_frames + 1
  return frame >= PAUSE_FRAMES and driver.start[taps % #driver.start + 1] or nil
end

local on_windows = package.config:sub(1, 1) == "\\"

local function exchange()
  local pixels, width, height = screen:pixels()
  if on_windows then
    pixels = pixels:gsub("\n", "\v") -- output is in text mode there, which would add a byte to each 10
  end
  io.stdout:write(string.format("%d %d bgra %d\n", width, height, driver.turn), pixels)
  io.stdout:flush()
  local stick = io.stdin:read("l")
  if not stick then
    os.exit(0)
  end
  hold(stick == "START" and start_input() or STICK_FIELDS[stick])
end

emu.register_frame_done(exchange)
