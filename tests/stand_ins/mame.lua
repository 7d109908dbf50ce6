-- Stands in for MAME running mspacman, as far as the bot's script uses it. The pictures are files in PICTURES.

local folder = os.getenv("PICTURES")
local function picture(name)
  return assert(io.open(folder .. "/" .. name, "rb")):read("a")
end

local down, ports = {}, {}
for port, names in pairs({
  [":IN0"] = { "P1 Up", "P1 Left", "P1 Right", "P1 Down", "Rack Test (Cheat)", "Coin 1", "Coin 2", "Service 1" },
  [":IN1"] = { "P2 Up", "P2 Left", "P2 Right", "P2 Down", "Service Mode", "1 Player Start", "2 Players Start" },
}) do
  ports[port] = { fields = {} }
  for _, name in ipairs(names) do
    ports[port].fields[name] = { set_value = function(_, value) down[name] = value == 1 or nil end }
  end
end

local shown, frame_done = nil, {}
manager = { machine = {
  system = { name = "mspacman" },
  ioport = { ports = ports },
  screens = { [":screen"] = { pixels = function() return picture(shown), 288, 224 end } },
} }
emu = { register_frame_done = function(callback) table.insert(frame_done, callback) end }

local function reset()
  for index, word in ipairs(arg) do
    if word == "-autoboot_script" then dofile(arg[index + 1]) end
  end
end

local function show(name, frames)
  for _ = 1, frames do
    shown = name
    assert(#frame_done == 1, "a frame is not exchanged exactly once")
    frame_done[1]()
    assert(not next(down, next(down)), "two inputs are down")
  end
end

local function show_until(name, input)
  repeat show(name, 1) until down[input]
end

reset()
show("black", 30)
reset() -- as the watchdog does
show("boot", 200)
show_until("attract", "Coin 1")
show_until("attract", "1 Player Start")
show("ready", 30)
repeat show("playing", 1) until down["P1 Left"] or down["P1 Right"]
show("scored", 5)
show("dead", 5)
show("over", 1000)
