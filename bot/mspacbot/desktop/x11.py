"""Windows on X11, with or without a window manager."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import X, Xatom, display, error, protocol
from Xlib.ext import record, xinput

from mspacbot.desktop.advice import WITHOUT_THE_DESKTOP
from mspacbot.desktop.windows import Window, WindowGone, scan_code
from mspacbot.errors import Fault, GameLost
from mspacbot_calibration.viewport import Box

_KEYCODE_OFFSET = 8  # An X keycode is a scan code plus this.
_FROM_A_PAGER = 2  # Window managers always obey a request from this source.
_MODIFIERS = {
    X.ShiftMask: "shift",
    X.ControlMask: "ctrl",
    X.Mod1Mask: "alt",
    X.Mod4Mask: "cmd",
    X.Mod5Mask: "alt",
}


def _connect_with_own_events(connection: Any, *arguments: Any, **options: Any) -> None:
    connection.event_classes = dict(protocol.event.event_class)
    _connect(connection, *arguments, **options)


# python-xlib keeps one table of events for all connections, pynput's too, and so fails on a second server
# that numbers its extensions otherwise, as a private display may.
_connect, protocol.display.Display.__init__ = protocol.display.Display.__init__, _connect_with_own_events


@contextmanager
def while_connected() -> Iterator[None]:
    try:
        yield
    except (error.ConnectionClosedError, OSError) as cause:
        raise GameLost("The display has closed.") from cause


class X11Windows:
    keys_hint = "Check the emulator's key settings."
    capture_hint = "Check that the screen is not locked or blanked."
    keys_follow_pointer = True
    """Whether keys go to the window under the pointer while no window has the focus."""

    def __init__(self) -> None:
        try:
            self._display = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
            raise Fault(
                f"Cannot open the display {os.environ.get('DISPLAY')}. Check DISPLAY, "
                f"or use {WITHOUT_THE_DESKTOP}."
            ) from cause
        self._display.set_error_handler(lambda *_: None)  # Windows may close at any moment.
        self._root = self._display.screen().root

    def missing_permissions(self) -> list[str]:
        if self._display.has_extension("XTEST"):
            return []
        return ["This display takes no keys from programs (no XTEST). Use `play --private`."]

    def key_code(self, name: str) -> int:
        return scan_code(name) + _KEYCODE_OFFSET

    def watch_key(self, keycode: int, ready: Callable[[], None], pressed: Callable[[], None]) -> None:
        """Calls `ready` once, and then `pressed` at each press in any window, until the display closes."""
        nothing = ("core_requests", "core_replies", "delivered_events", "errors")
        presses = (
            dict.fromkeys(nothing, (0, 0))
            | dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
            | {"device_events": (X.KeyPress, X.KeyPress), "client_started": False, "client_died": False}
        )

        def hear(reply: Any) -> None:
            if reply.category == record.StartOfData:
                ready()
            elif keycode in reply.data[1::32]:  # An event has 32 bytes, and the second is the key.
                pressed()

        context = self._display.record_create_context(0, [record.AllClients], [presses])
        self._display.record_enable_context(context, hear)

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._display.get_atom(name), X.AnyPropertyType)
        return None if found is None else found.value

    def _clients(self, window: Any) -> Iterator[Any]:
        """Yield the programs' windows within a window manager's frame."""
        if self._property(window, "WM_STATE") is not None:
            yield window
        else:
            for child in window.query_tree().children:
                yield from self._clients(child)

    @while_connected()
    def listed(self) -> list[Window]:
        found = []
        for top in reversed(self._root.query_tree().children):
            with suppress(error.XError):
                clients = list(self._clients(top))
                if not clients and top.get_attributes().map_state == X.IsViewable:
                    clients = [top]
                for client in clients:
                    title = self._property(client, "_NET_WM_NAME") or self._property(client, "WM_NAME") or b""
                    pid = self._property(client, "_NET_WM_PID")
                    found.append(
                        Window(client.id, bytes(title).decode(errors="replace"), pid[0] if pid else None)
                    )
        return found

    @while_connected()
    def box(self, window: Window) -> Box | None:
        handle = self._display.create_resource_object("window", window.id)
        try:
            if handle.get_attributes().map_state != X.IsViewable:
                return None
            size, corner = handle.get_geometry(), self._root.translate_coords(handle, 0, 0)
        except error.XError as cause:
            raise WindowGone from cause
        return Box(corner.x, corner.y, size.width, size.height)

    @while_connected()
    def has_focus(self, window: Window) -> bool:
        try:
            focus = self._display.get_input_focus().focus
            if focus == X.PointerRoot and self.keys_follow_pointer:
                focus = self._root.query_pointer().child
            while not isinstance(focus, int) and focus != self._root:
                if focus.id == window.id:
                    return True
                focus = focus.query_tree().parent
        except error.XError:
            pass
        return False

    @while_connected()
    def modifiers_down(self) -> set[str]:
        state = self._root.query_pointer().mask
        return {name for mask, name in _MODIFIERS.items() if state & mask}

    @while_connected()
    def activate(self, window: Window) -> None:
        handle = self._display.create_resource_object("window", window.id)
        if self._property(self._root, "_NET_SUPPORTING_WM_CHECK") is not None:
            request = protocol.event.ClientMessage(
                window=handle,
                client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        else:
            handle.configure(stack_mode=X.Above)
            handle.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        self._display.sync()

    def show_without_focus(self, window_id: int) -> None:
        """Show a hidden window, once the window manager has been asked never to give it the keyboard."""
        handle = self._display.create_resource_object("window", window_id)
        handle.set_wm_hints(flags=1, input=0)
        handle.set_wm_protocols([self._display.get_atom("WM_DELETE_WINDOW")])
        handle.map()
        self._display.sync()

    @while_connected()
    def disable_device(self, name: str) -> None:
        enabled = self._display.get_atom("Device Enabled")
        for device in self._display.xinput_query_device(xinput.AllDevices).devices:
            if device.name == name:
                self._display.xinput_change_device_property(
                    device.deviceid, enabled, Xatom.INTEGER, X.PropModeReplace, (8, [0])
                )
        self._display.sync()

    def close(self) -> None:
        with suppress(error.ConnectionClosedError, OSError):
            self._display.close()
