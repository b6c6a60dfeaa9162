"""A Bluetooth LE device as BlueZ shows it. Its UUIDs are written out apart from handsay's, to check those."""

import asyncio
import select
import socket
from contextlib import suppress

from dbus_fast import DBusError, Message


def standard(short):
    return f"0000{short}-0000-1000-8000-00805f9b34fb"


def witmotion(short):
    return f"0000{short}-0000-1000-8000-00805f9a34fb"


def nordic(number):
    return f"6e40000{number}-b5a3-f393-e0a9-e50e24dcca9e"


CUSTOM_SERVICE, CUSTOM_NOTIFY, CUSTOM_WRITE = (f"a1b2000{n}-7c3d-4e5f-8a9b-0c1d2e3f4a5b" for n in range(3))
BATTERY = standard("2a19")
UART = {nordic(1): {nordic(2): ["write", "write-without-response"], nordic(3): ["notify"]}}
# profile: (what it advertises, the characteristic that streams, {service: {characteristic: flags}})
PROFILES = {
    "nus": ([nordic(1)], nordic(3), UART),
    "tap": ([standard("1812")], nordic(3), UART | {"c3ff0001-1d8b-40fd-a56f-c7bd5d0f3370": {}}),
    "witmotion": (
        [witmotion("ffe5")],
        witmotion("ffe4"),
        {witmotion("ffe5"): {witmotion("ffe4"): ["notify"], witmotion("ffe9"): ["write"]}},
    ),
    "hm10": (
        [standard("ffe0")],
        standard("ffe1"),
        {standard("ffe0"): {standard("ffe1"): ["notify", "write-without-response"]}},
    ),
    "custom": ([CUSTOM_SERVICE], CUSTOM_NOTIFY, {CUSTOM_SERVICE: {CUSTOM_NOTIFY: ["notify"], CUSTOM_WRITE: ["write"]}}),
}


class Device:
    connectable = gives_socket = True

    def __init__(self, bluez, adapter, name, address, profile, battery, paired):
        self._bluez, self._path = bluez, f"{adapter}/dev_{address.replace(':', '_')}"
        self._advertised, self._stream, services = PROFILES[profile]
        self._services = {standard("1801"): {standard("2a05"): ["indicate"]}} | services
        if battery is not None:
            self._services[standard("180f")] = {BATTERY: ["read", "notify"]}
        self._identity = {"Adapter": adapter, "Address": address, "Name": name, "Alias": name, "Paired": paired}
        self._battery, self._written = battery, b""
        self._on = self.connected = False
        self._paths, self._socket = {}, None
        self._listeners = set()  # (client, characteristic), from StartNotify

    def plug(self):
        self._on = True
        if self._bluez.powered:
            self.advertise(heard=False)

    def unplug(self):
        self._on = False
        self.disconnect()

    def advertise(self, heard):
        paired = self._identity["Paired"]
        if not self._on or self.connected or not (heard or paired):
            return
        if self._path not in self._bluez.objects:
            state = {"Connected": False, "ServicesResolved": False, "UUIDs": self._advertised}
            self._bluez.publish(self._path, "Device1", self, **self._identity, **state)
        if paired and self.connectable:
            self._connect()
        else:
            self._bluez.change(self._path, RSSI=-60)

    def disconnect(self):
        if self.connected:
            self.connected = False
            self.hang_up()
            self._bluez.change(self._path, ServicesResolved=False, Connected=False)
            self._bluez.withdraw(self._path + "/")

    def hang_up(self):
        self._listeners.clear()
        self._close_socket()

    def forget_client(self, client):
        self._listeners = {listener for listener in self._listeners if listener[0] != client}

    @property
    def subscribed(self):
        if self._socket and select.select([self._socket], [], [], 0)[0]:  # readable only once the host has closed it
            self._close_socket()
        return bool(self._socket) or self._listened_to(self._stream)

    @property
    def battery(self):
        return self._battery

    @battery.setter
    def battery(self, percent):
        self._battery = percent
        if self._listened_to(BATTERY):
            self._bluez.change(self._paths[BATTERY], Value=bytes([percent]))

    def notify(self, packets):
        for packet in packets:
            if self._socket:
                with suppress(ConnectionError):
                    self._socket.send(packet)
            elif self._listened_to(self._stream):
                self._bluez.change(self._paths[self._stream], Value=bytes(packet))

    def take_written(self):
        written, self._written = self._written, b""
        return written

    def answer(self, call):
        properties = self._bluez.objects[call.path][1]
        uuid, flags = properties.get("UUID"), properties.get("Flags", [])
        match call.member:
            case "Connect" if not (self._on and self.connectable):
                raise DBusError("org.bluez.Error.Failed", "le-connection-abort-by-remote")
            case "Connect":
                self._connect()
            case "Disconnect":
                self.disconnect()
            case "ReadValue" if uuid == BATTERY:
                return Message.new_method_return(call, "ay", [bytes([self._battery])])
            case "WriteValue":
                needed = "write" if call.body[1]["type"].value == "request" else "write-without-response"
                if needed not in flags or len(call.body[0]) > 20:
                    raise DBusError("org.bluez.Error.NotSupported", "Operation is not supported")
                self._written += call.body[0]
            case "AcquireNotify" if uuid == self._stream:
                return self._acquire(call)
            case "StartNotify":
                self._listeners.add((call.sender, uuid))
            case "StopNotify":
                self._listeners.discard((call.sender, uuid))
            case _:
                return None
        return Message.new_method_return(call)

    def _connect(self):
        if not self.connected:
            self.connected = True
            self._bluez.change(self._path, Connected=True)
            asyncio.get_running_loop().call_soon(self._resolve_services)  # as in BlueZ, after Connect has returned

    def _resolve_services(self):
        if not self.connected:
            return
        for number, (service, characteristics) in enumerate(self._services.items(), 1):
            parent = f"{self._path}/service{16 * number:04x}"
            self._bluez.publish(parent, "GattService1", self, UUID=service, Device=self._path, Primary=True)
            for handle, (uuid, flags) in enumerate(characteristics.items(), 16 * number + 1):
                path = self._paths[uuid] = f"{parent}/char{handle:04x}"
                extra = {"NotifyAcquired": False} if "notify" in flags else {}
                self._bluez.publish(path, "GattCharacteristic1", self, UUID=uuid, Service=parent, Flags=flags, **extra)
        self._bluez.change(self._path, UUIDs=list(self._services), ServicesResolved=True)

    def _acquire(self, call):
        if self.subscribed or not self.gives_socket:
            raise DBusError("org.bluez.Error.NotPermitted", "Notify acquired")
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        reply = Message.new_method_return(call, "hq", [0, 23], [theirs.fileno()])
        self._bluez.bus.send(reply).add_done_callback(lambda _: theirs.close())
        return True

    def _listened_to(self, uuid):
        return any(listener[1] == uuid for listener in self._listeners)

    def _close_socket(self):
        if self._socket:
            self._socket.close()
            self._socket = None
