"""The fake BlueZ's object tree and adapter."""

import asyncio

from dbus_fast import DBusError, Message, MessageType, Variant

from tests.support.bluez_device import Device

ADAPTER = "/org/bluez/hci0"
ADVERTISING_SECONDS = 0.02
OBJECT_MANAGER = "org.freedesktop.DBus.ObjectManager"
SIGNATURES = {bool: "b", int: "n", str: "s", list: "as", bytes: "ay"}


def variants(properties):
    return {
        name: Variant("o" if name in ("Adapter", "Device", "Service") else SIGNATURES[type(value)], value)
        for name, value in properties.items()
    }


class Bluez:
    def __init__(self, bus):
        self.bus, self.devices = bus, {}
        self.objects = {}  # path: (interface, properties, the object that answers for it)
        self._scanners, self._last_signal = set(), None
        self.has_adapter = True

    async def start(self):
        self.bus.add_message_handler(self._handle)
        await self._ask_bus("AddMatch", "member=NameOwnerChanged")
        await self.bus.request_name("org.bluez")
        self._advertising = asyncio.create_task(self._advertise())

    async def settle(self):
        """Wait until the bus has passed on every signal, so that a test's next step comes after them."""
        if self._last_signal:
            self._last_signal = None
            await self._ask_bus("GetNameOwner", "org.bluez")

    def add(self, name, address, *options):
        self.devices[address] = Device(self, ADAPTER, name, address, *options)
        self.devices[address].plug()

    def crash(self):
        self._last_signal = self._releasing = self._ask_bus("ReleaseName", "org.bluez")
        for device in self.devices.values():
            device.hang_up()

    @property
    def has_adapter(self):
        return ADAPTER in self.objects

    @has_adapter.setter
    def has_adapter(self, present):
        if present:
            self.publish(ADAPTER, "Adapter1", self, Powered=True, Roles=["central", "peripheral"])
        else:
            self.powered = False
            self.withdraw(ADAPTER)

    @property
    def powered(self):
        return self.has_adapter and self.objects[ADAPTER][1]["Powered"]

    @powered.setter
    def powered(self, on):
        self.change(ADAPTER, Powered=on)
        if not on:
            self._scanners.clear()
            for device in self.devices.values():
                device.disconnect()

    def publish(self, path, interface, owner, **properties):
        interface = f"org.bluez.{interface}"
        self.objects[path] = interface, properties, owner
        self._signal("/", OBJECT_MANAGER, "InterfacesAdded", "oa{sa{sv}}", path, {interface: variants(properties)})

    def change(self, path, **changes):
        interface, properties, _ = self.objects[path]
        properties.update(changes)
        body = interface, variants(changes), []
        self._signal(path, "org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", *body)

    def withdraw(self, prefix):
        for path in sorted((path for path in self.objects if path.startswith(prefix)), reverse=True):
            self._signal("/", OBJECT_MANAGER, "InterfacesRemoved", "oas", path, [self.objects.pop(path)[0]])

    def answer(self, call):
        if not self.powered:
            raise DBusError("org.bluez.Error.NotReady", "Resource Not Ready")
        match call.member:
            case "StartDiscovery" if call.sender in self._scanners:
                raise DBusError("org.bluez.Error.InProgress", "Operation already in progress")
            case "StartDiscovery":
                self._scanners.add(call.sender)
            case "StopDiscovery":
                self._scanners.discard(call.sender)
            case member if member != "SetDiscoveryFilter":
                return None
        return Message.new_method_return(call)

    def _handle(self, message):
        if message.member == "NameOwnerChanged" and not message.body[2]:
            self._scanners.discard(message.body[0])
            for device in self.devices.values():
                device.forget_client(message.body[0])
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        if message.member == "GetManagedObjects":
            tree = {path: {interface: variants(values)} for path, (interface, values, _) in self.objects.items()}
            return Message.new_method_return(message, "a{oa{sa{sv}}}", [tree])
        if message.path not in self.objects:
            raise DBusError("org.freedesktop.DBus.Error.UnknownObject", message.path)
        return self.objects[message.path][2].answer(message)

    async def _advertise(self):
        while True:
            await asyncio.sleep(ADVERTISING_SECONDS)
            for device in self.devices.values():
                if self.powered:
                    device.advertise(heard=bool(self._scanners))

    def _signal(self, path, interface, member, signature, *body):
        self._last_signal = self.bus.send(Message.new_signal(path, interface, member, signature, list(body)))

    def _ask_bus(self, member, text):
        name = "org.freedesktop.DBus"
        call = Message(name, "/org/freedesktop/DBus", name, member, signature="s", body=[text])
        return asyncio.ensure_future(self.bus.call(call))
