"""Prints the body of each URL, or `unreachable`. aiohttp ignores every proxy variable."""

import asyncio
import os
import sys

import aiohttp


async def main(urls: list[str]) -> None:
    headers = {"Authorization": f"Bearer {os.environ['GH_TOKEN']}"}
    async with aiohttp.ClientSession(headers=headers) as session:
        for url in urls:
            try:
                async with session.get(url) as response:
                    print(await response.text())
            except aiohttp.ClientConnectionError:
                print("unreachable")


asyncio.run(main(sys.argv[1:]))
